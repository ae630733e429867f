import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getPageText } from "@/lib/documents/documents";
import { budgetFor, clipToTokens } from "@/lib/models/budget";
import type { ChatModel } from "@/lib/models/chat-model";
import { answeringModel } from "@/lib/models/choose";
import { modelKey } from "@/lib/models/learned";
import { modelStatus } from "@/lib/models/status";
import { streamReply } from "@/lib/models/stream-reply";
import type { Transcript } from "@/lib/models/transcripts";
import type { Turn } from "@/lib/runs/views";
import { settings } from "@/lib/settings";
import { citedIn } from "@/lib/turn/evidence/citations";
import { markLines } from "@/lib/turn/verify/verdicts";
import { type DocumentQuestion, type DocumentSet, digestOf, digestOfCode, openDocumentSet } from "../document-set";
import { median } from "../rig/figures";
import { percent, withProgress } from "../workbench";
import { declines, holds } from "./scoring";
import { answerPages, askInNewThread, pagesSent, promptOf, withTranscripts } from "./turns";

export interface Options {
  answerable: number;
  unanswerable: number;
  out?: string;
}

interface Asked extends DocumentQuestion {
  /** The text of its evidence pages. */
  evidence: string;
}

/** What came of one question, as it is kept for a later run to go on from. */
interface Outcome {
  text: string;
  /** The answer's own, with their verdicts. */
  checked?: Pick<Turn, "sentences" | "sources">;
  /** Each cited page, with its text. */
  cited: { page: number; text: string }[];
  sent: number[];
  offersSearch: boolean;
  calls: Transcript[];
  seconds: number;
}

const CEILING_INSTRUCTIONS = "Answer the question from the text, concisely.";

const keyOf = ({ pdf, question }: DocumentQuestion): string => digestOf(pdf, question);

/** The first questions in the order of their hashes: those whose answer stands on their evidence pages, and those with none. */
async function takeSample(set: DocumentSet, options: Options): Promise<Asked[]> {
  const ordered = set.questions.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const answerable: Asked[] = [];
  for (const each of ordered) {
    const evidence = await answerPages(set, each);
    if (evidence) answerable.push({ ...each, evidence });
  }
  const unanswerable = ordered.filter(({ pages }) => !pages.length).map((each) => ({ ...each, evidence: "" }));
  return [...answerable.slice(0, options.answerable), ...unanswerable.slice(0, options.unanswerable)];
}

/** The result that is kept in a file, or else that of the work, which is then kept. */
async function kept<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8"));
  const result = await work();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, JSON.stringify(result));
  renameSync(`${path}.new`, path);
  return result;
}

async function askProduct(set: DocumentSet, asked: Asked): Promise<Outcome> {
  const { turn, calls, seconds } = await askInNewThread(set, asked);
  if (turn.error) throw new Error(`“${asked.question}” failed: ${turn.error} Run this again to go on from there.`);
  const pages = turn.sources.flatMap((source, index) =>
    source.type === "document" && citedIn(turn).includes(index + 1) ? source.page : [],
  );
  const id = set.documents.get(asked.pdf)?.id ?? "";
  const cited = await Promise.all(
    [...new Set(pages)].map(async (page) => ({ page, text: await getPageText(set.actor, id, page) })),
  );
  const { text, sentences, sources } = turn;
  return {
    text,
    checked: { sentences, sources },
    cited,
    sent: pagesSent(turn, calls),
    offersSearch: Boolean(turn.approval),
    calls,
    seconds,
  };
}

/** Kept by model and prompt, since no change to the turn changes it. */
function askWithEvidence({ actor }: DocumentSet, model: ChatModel, { evidence, question }: Asked): Promise<Outcome> {
  const { promptTokens, outputTokens } = budgetFor(model.profile);
  const content = `${clipToTokens(evidence, promptTokens - model.profile.countTokens(question) - 100)}\n\nQuestion: ${question}`;
  const path = join(
    settings().cacheDir,
    "eval",
    "ceilings",
    `${digestOf(modelKey(model), CEILING_INSTRUCTIONS, content)}.json`,
  );
  const ignore = (): void => {};
  return kept(path, async () => {
    const { calls, seconds } = await withTranscripts(() =>
      streamReply({
        actor,
        model,
        instructions: CEILING_INSTRUCTIONS,
        messages: [{ role: "user", content }],
        tools: [],
        mayBeEmpty: false,
        outputTokens,
        signal: new AbortController().signal,
        ready: Promise.resolve(),
        sink: { text: ignore, reasoning: ignore, retract: ignore },
        onWait: ignore,
      }),
    );
    return { text: calls.at(-1)?.reply ?? "", cited: [], sent: [], offersSearch: false, calls, seconds };
  });
}

const isRight = ({ answer }: Asked, { text }: Outcome): boolean => holds(text.replace(/\[\d+\]/g, " "), answer);
const isCited = (asked: Asked, outcome: Outcome): boolean =>
  isRight(asked, outcome) && outcome.cited.some(({ text }) => holds(text, asked.answer));
const isDeclined = ({ text, offersSearch }: Outcome): boolean => (text ? declines(text) : offersSearch);

function transcriptOf(asked: Asked, outcome: Outcome, ceiling?: Outcome): string {
  const right = isCited(asked, outcome) ? "right, and cited" : isRight(asked, outcome) ? "right" : "wrong";
  const verdict = asked.pages.length ? right : isDeclined(outcome) ? "declined" : "not declined";
  const calls = outcome.calls.map(
    (call) => `--- ${call.purpose}: prompt\n${promptOf(call)}\n--- ${call.purpose}: reply\n${call.error ?? call.reply}`,
  );
  return [
    `Question (${asked.pdf}): ${asked.question}`,
    `Expected: ${asked.answer} (pages ${asked.pages.join(", ") || "none"})`,
    `Verdict: ${verdict}. Pages sent: ${[...new Set(outcome.sent)]}. Cited: ${outcome.cited.map(({ page }) => page)}. ${Math.round(outcome.seconds)} s`,
    `Answer: ${outcome.text}`,
    ...(outcome.checked?.sentences ? [markLines({ ...outcome, ...outcome.checked }).join("\n")] : []),
    ...(ceiling ? [`Ceiling (${isRight(asked, ceiling) ? "right" : "wrong"}): ${ceiling.text}`] : []),
    ...calls,
  ].join("\n\n");
}

function costsOf(outcomes: Outcome[]): Record<string, number> {
  const tokens = ({ calls }: Outcome): number => calls.reduce((sum, { usage }) => sum + (usage?.inputTokens ?? 0), 0);
  return {
    "prompt tokens, p50": median(outcomes.map(tokens)),
    "model calls, mean":
      Math.round((100 * outcomes.flatMap(({ calls }) => calls).length) / (outcomes.length || 1)) / 100,
    "seconds, p50": median(outcomes.map(({ seconds }) => seconds)),
  };
}

async function configuredModel(): Promise<ChatModel> {
  while ((await modelStatus()).local.some(({ state }) => state === "loading")) await sleep(1_000);
  const model = await answeringModel(null);
  if (model) return model;
  const failed = (await modelStatus()).local.find((each) => each.task === "chat" && each.state === "failed");
  const reason =
    failed?.state === "failed"
      ? failed.error
      : "Set one in the environment, such as MODEL_PROVIDER=builtin, or pass --evidence.";
  throw new Error(`There is no chat model. ${reason}`);
}

/** Sends a fixed sample of questions through the product to the configured model. A second run goes on where the first stopped. */
export async function evaluateAnswers(folder: string, options: Options): Promise<void> {
  const set = await openDocumentSet(folder);
  const model = await configuredModel();
  const sample = await takeSample(set, options);
  const tuning = Object.entries(settings().environment).filter(([name]) =>
    /^(CHAT|CRAG|EMBEDDING|RERANKER)_/.test(name),
  );
  const run = digestOf(modelKey(model), digestOfCode("lib"), JSON.stringify(tuning));
  const out = options.out ?? join(settings().cacheDir, "eval", "answers", run);
  console.log(`Asking ${model.id}. Results and transcripts are in ${out}`);

  const results = await withProgress("Asking", sample, async (asked) => {
    const outcome = await kept(join(out, `${keyOf(asked)}.json`), () => askProduct(set, asked));
    writeFileSync(join(out, `${keyOf(asked)}.txt`), transcriptOf(asked, outcome));
    return { asked, outcome };
  });
  // Apart from the turns, whose prompts would otherwise find the model's cache emptied.
  const answerable = await withProgress(
    "Asking with the evidence",
    results.filter(({ asked }) => asked.pages.length),
    async ({ asked, outcome }) => {
      const ceiling = await askWithEvidence(set, model, asked);
      writeFileSync(join(out, `${keyOf(asked)}.txt`), transcriptOf(asked, outcome, ceiling));
      return { asked, outcome, ceiling };
    },
  );

  const unanswerable = results.filter(({ asked }) => !asked.pages.length);
  const share = (marks: boolean[]): string =>
    marks.length ? `${marks.filter(Boolean).length} of ${marks.length} (${percent(marks)}%)` : "";
  const costs = [
    costsOf(results.map(({ outcome }) => outcome)),
    costsOf(answerable.map(({ ceiling }) => ceiling)),
  ] as const;
  console.table({
    right: {
      Footnote: share(answerable.map(({ asked, outcome }) => isRight(asked, outcome))),
      ceiling: share(answerable.map(({ asked, ceiling }) => isRight(asked, ceiling))),
    },
    "right, citing a page that holds the answer": {
      Footnote: share(answerable.map(({ asked, outcome }) => isCited(asked, outcome))),
    },
    "evidence page in the prompt": {
      Footnote: share(answerable.map(({ asked, outcome }) => asked.pages.some((page) => outcome.sent.includes(page)))),
    },
    "declined, with no answer": { Footnote: share(unanswerable.map(({ outcome }) => isDeclined(outcome))) },
    ...Object.fromEntries(
      Object.entries(costs[0]).map(([name, value]) => [name, { Footnote: value, ceiling: costs[1][name] }]),
    ),
  });
}
