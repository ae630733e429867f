import { readQuery } from "@/lib/documents/query";
import { proposalsByRule } from "@/lib/memory/rules";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { scoreTexts } from "@/lib/search/evaluator";
import { tokenise } from "@/lib/search/tokenise";
import { clip, oneLine, sentencesOf } from "@/lib/text";
import type { Source } from "./evidence";
import type { Question, State, TurnContext } from "./state";

/** Quote mode: what answers when there is no chat model. */

interface Quote {
  number: number;
  source: Source;
  text: string;
}

const QUOTE_LENGTH = 380;
const NO_MODEL = "No chat model is running, so I can only quote from your PDFs, your memories and the web.";

/** Makes text inert in Markdown: no links, no formatting, and no bracketed number that could pass for a citation. */
export function plain(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~$]|^[#+-]/g, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2");
}

/** Each sentence of a source, with those after it that finish a fragment or hold more of the query's words. */
function excerptsOf({ text }: Source, query = ""): string[] {
  // A passage may open in the middle of a sentence, which makes a poor quote.
  const all = sentencesOf(text);
  const sentences = all.length > 2 && /^\p{Ll}/u.test(text) ? all.slice(1) : all;
  const asked = new Set(tokenise(query));
  const terms = sentences.map((sentence) => new Set(tokenise(sentence)).intersection(asked));
  return sentences.map((first, start) => {
    let excerpt = first;
    let covered = terms[start] ?? new Set<string>();
    let pending = "";
    for (const [offset, next] of sentences.slice(start + 1).entries()) {
      if (excerpt.length + pending.length + next.length > QUOTE_LENGTH) break;
      pending += next;
      const fuller = covered.union(terms[start + 1 + offset] ?? covered);
      if (fuller.size === covered.size && excerpt.length > 80 && /[.!?。]\s*$/.test(excerpt)) continue;
      [excerpt, pending, covered] = [excerpt + pending, "", fuller];
    }
    return clip(oneLine(excerpt), QUOTE_LENGTH * 2);
  });
}

const sameFile = (a: Source, b: Source): boolean =>
  a.type === "document" && b.type === "document" && a.documentId === b.documentId;

async function bestQuotes({ actor, query: question }: TurnContext, sources: Source[], most: number): Promise<Quote[]> {
  const query = readQuery(question).text;
  // Words pick a few excerpts from each source, and the evaluator chooses among those.
  const candidates = sources.flatMap((source, index) => {
    const excerpts = excerptsOf(source, query);
    const words = excerpts.reduce((all, excerpt, at) => all.add(String(at), excerpt), new Bm25Index());
    const order = new Set([...searchLexically([words], query).map(({ id }) => Number(id)), ...excerpts.keys()]);
    return [...order]
      .slice(0, sources.length > 4 ? 3 : 6)
      .map((at) => ({ number: index + 1, source, text: excerpts[at] ?? "" }));
  });
  const scores = await scoreTexts(
    actor,
    query,
    candidates.map(({ text }) => text),
  );
  const ranked = candidates
    .map((quote, index) => ({ ...quote, score: (scores[index] ?? 0) + quote.source.score }))
    .sort((a, b) => b.score - a.score);

  const chosen: Quote[] = [];
  for (const quote of ranked) {
    const repeats = chosen.some(
      ({ number, text, source }) =>
        number === quote.number ||
        (sameFile(source, quote.source) &&
          (text.includes(quote.text.slice(0, 60)) || quote.text.includes(text.slice(0, 60)))),
    );
    // After a search, what the web said is quoted even if the documents score higher.
    const firstFromWeb = quote.source.type === "web" && !chosen.some(({ source }) => source.type === "web");
    if (
      !repeats &&
      (firstFromWeb || (chosen.length < most && (most > 3 || quote.score >= (ranked[0]?.score ?? 0) * 0.75)))
    )
      chosen.push(quote);
  }
  return chosen;
}

function opening(source: Source, index: number): Quote {
  const excerpts = excerptsOf(source);
  return {
    number: index + 1,
    source,
    text: excerpts.find((excerpt) => /^\p{Lu}.{80}/u.test(excerpt)) ?? excerpts[0] ?? "",
  };
}

function recalledQuotes({ query }: TurnContext, sources: Source[]): Quote[] {
  return sources.map((source, index) => {
    const excerpts =
      source.type === "memory"
        ? [source.text]
        : source.type === "event"
          ? [clip(oneLine(source.text), 400)]
          : excerptsOf(source, query);
    const words = excerpts.reduce((all, excerpt, at) => all.add(String(at), excerpt), new Bm25Index());
    return { number: index + 1, source, text: excerpts[Number(searchLexically([words], query)[0]?.id ?? 0)] ?? "" };
  });
}

function withNothingToQuote({ plan, search }: State, { text: message, offRecord }: Question): string {
  if (search === "done") return "The search found nothing. Try other words.";
  if (plan.path === "retrieve") return "Your documents do not seem to cover this.";
  if (plan.intent === "small-talk") return `Hello. ${NO_MODEL} Attach a PDF and ask about it, or say “Remember that…”.`;
  if (plan.intent !== "personal") return `I have nothing to quote on that. ${NO_MODEL}`;
  if (offRecord) return "Memory is paused, so I neither keep nor recall anything here.";
  return proposalsByRule(message).length
    ? "Noted."
    : "I have nothing on that. To have me keep something, say “Remember that…”.";
}

const LEAD: Record<Source["type"], string> = {
  document: "From your documents:",
  web: "From the web:",
  memory: "You told me:",
  message: "You said:",
  event: "From your webhooks:",
};

function leadOf(source: Source): string {
  if (source.type === "memory" && source.shared)
    return `${plain(source.shared.author ?? "A former member")} shared this in ${plain(source.shared.space)}:`;
  if (source.type === "memory" && source.until)
    return `You told me this, which held until ${source.until.slice(0, 10)}:`;
  if (source.type === "message" && source.speaker) return `${plain(source.speaker)} said:`;
  return source.type === "message" && source.role === "assistant" ? "An earlier answer said:" : LEAD[source.type];
}

export async function answerWithQuotes(state: State, turn: TurnContext, given: Source[]): Promise<void> {
  const { live, question } = turn;
  const { plan, verdict, search } = state;
  // A statement is not a question, and quoting memories back at it would only confuse.
  const states = plan.intent === "personal" && plan.path === "direct" && proposalsByRule(question.text).length > 0;
  const sources = states || plan.intent === "rework" || plan.intent === "writing" ? [] : given;
  await live.give(sources);
  if (!sources.length) return live.write(withNothingToQuote(state, question));

  const documents = new Set(sources.flatMap((source) => (source.type === "document" ? source.documentId : [])));
  const listsAll = plan.intent === "overview" || (plan.intent === "location" && verdict === "strong");
  // Recall has already chosen its few, and one of them may be only a step on the way to another.
  const recalled = sources.every(({ type }) => type === "memory" || type === "message" || type === "event");
  const quotes = recalled
    ? recalledQuotes(turn, sources)
    : listsAll
      ? sources.map(opening)
      : await bestQuotes(turn, sources, plan.intent === "listing" || documents.size > 1 ? sources.length : 3);
  const sections = [...Map.groupBy(quotes, ({ source }) => leadOf(source))].flatMap(([lead, group]) => [
    lead,
    ...group.map(({ text, number }) => `> ${plain(text)} [${number}]`),
  ]);
  const searched = search === "done" || plan.path === "retrieve";
  const caveat =
    !searched || verdict === "strong"
      ? []
      : [
          verdict === "weak" && search !== "done"
            ? "Your documents do not seem to cover this."
            : "This may not be the whole answer.",
        ];
  live.write([...sections, ...caveat].join("\n\n"));
}
