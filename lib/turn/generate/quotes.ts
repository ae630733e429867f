import { readQuery } from "@/lib/documents/query";
import { isSheet } from "@/lib/documents/tables/engine";
import { extentOf } from "@/lib/documents/views";
import { languageOf } from "@/lib/language/detect";
import { proposalsByRule } from "@/lib/memory/rules";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { scoreTexts } from "@/lib/search/evaluator";
import { tokenise } from "@/lib/search/tokenise";
import { clip, oneLine, sentencesOf } from "@/lib/text";
import { SOME_ROWS } from "@/lib/turn/compute/some-rows";
import { describeCoverage } from "@/lib/turn/evidence/coverage";
import type { Source, Span } from "@/lib/turn/evidence/sources";
import { explainNoTools } from "@/lib/turn/tools/without-tools";
import { CERTAIN } from "@/lib/turn/understand/understanding";
import type { CheckedSentence } from "@/lib/turn/verify/verdicts";
import type { State, Step, TurnContext, UserMessage } from "../state";

/** Quote mode: what answers when there is no chat model. */

interface Quote {
  number: number;
  source: Source;
  text: string;
}

const QUOTE_LENGTH = 380;
/** Of two sources that match a follow-up's own words alike, search has put first the one that fits the conversation. */
const BY_RANK = 0.2;
const NO_MODEL = "No chat model is running, so I can only quote from your documents, your memories and the web.";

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
  const language = languageOf(text);
  const asked = new Set(tokenise(query, language));
  const terms = sentences.map((sentence) => new Set(tokenise(sentence, language)).intersection(asked));
  return sentences.map((first, start) => {
    let excerpt = first;
    let covered = terms[start] ?? new Set<string>();
    let pending = "";
    for (const [offset, next] of sentences.slice(start + 1).entries()) {
      if (excerpt.length + pending.length + next.length > QUOTE_LENGTH) break;
      pending += next;
      const fuller = covered.union(terms[start + 1 + offset] ?? covered);
      if (fuller.size === covered.size && excerpt.length > 80 && /[.!?。！？।؟]\s*$/.test(excerpt)) continue;
      [excerpt, pending, covered] = [excerpt + pending, "", fuller];
    }
    return clip(oneLine(excerpt), QUOTE_LENGTH * 2);
  });
}

const sameFile = (a: Source, b: Source): boolean =>
  a.type === "document" && b.type === "document" && a.documentId === b.documentId;

async function bestQuotes({ actor }: TurnContext, question: string, sources: Source[], most: number): Promise<Quote[]> {
  const query = readQuery(question).text;
  // Words pick a few excerpts from each source, and the evaluator chooses among those.
  const candidates = sources.flatMap((source, index) => {
    const excerpts = excerptsOf(source, query);
    const words = excerpts.reduce((all, excerpt, at) => all.add(String(at), excerpt), new Bm25Index());
    const order = new Set([...searchLexically([words], query).map(({ id }) => Number(id)), ...excerpts.keys()]);
    // Between two languages, words say little of which is best.
    const isForeign = index < 3 && languageOf(source.text) !== languageOf(query);
    return [...order]
      .slice(0, isForeign ? 12 : sources.length > 4 ? 3 : 6)
      .map((at) => ({ number: index + 1, source, text: excerpts[at] ?? "" }));
  });
  const scores = await scoreTexts(
    actor,
    query,
    candidates.map(({ text }) => text),
  );
  const ranked = candidates
    .map((quote, index) => ({ ...quote, score: (scores[index] ?? 0) + quote.source.score + BY_RANK / quote.number }))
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

function recalledQuotes(query: string, sources: Source[]): Quote[] {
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

function withNothingToQuote(
  { plan, search, library, pages, computing, understanding: { task } }: State,
  { text: message, offRecord }: UserMessage,
): string {
  if (search === "done") return "The search found nothing. Try other words.";
  if (pages?.areAsked && plan.path === "direct") return "I have not read that page, so I have nothing to quote.";
  const isPersonal = task === "personal" || task === "statement";
  if (computing && plan.path === "retrieve" && task !== "write" && !isPersonal)
    return `I found nothing to quote. ${SOME_ROWS.inQuoteMode}`;
  if (plan.path === "retrieve" && task !== "write" && !isPersonal) return "Your documents do not seem to cover this.";
  if (library.unreadable.length && task !== "chat" && !isPersonal) return "There is no text that I can quote from.";
  if (task === "chat")
    return `${NO_MODEL} ${library.documents.length ? "Ask about your documents" : "Attach a file and ask about it"}, or say “Remember that…”.`;
  if (!isPersonal) return `I have nothing to quote on that. ${NO_MODEL}`;
  if (offRecord) return "Memory is paused, so I neither keep nor recall anything here.";
  if (proposalsByRule(message).length) return "Noted.";
  return task === "statement"
    ? "With no chat model, I keep only some of what you tell me. To be sure of it, say “Remember that…”."
    : "I have nothing on that. To have me keep something, say “Remember that…”.";
}

const LEAD: Record<Source["type"], string> = {
  document: "From your documents:",
  query: "Computed from your sheet:",
  web: "From the web:",
  memory: "You told me:",
  message: "You said:",
  event: "From your webhooks:",
};

function leadOf(source: Source): string {
  if (source.type === "memory" && source.shared)
    return `${plain(source.shared.author ?? "A former member")} shared this in ${plain(source.shared.space)}:`;
  if (source.type === "memory" && source.media && !source.until) return "You asked me to remember this:";
  if (source.type === "memory" && source.until)
    return `You told me this, which held until ${source.until.slice(0, 10)}:`;
  if (source.span) return "From the text that you pasted:";
  if (source.type === "message" && source.speaker) return `${plain(source.speaker)} said:`;
  return source.type === "message" && source.role === "assistant" ? "An earlier answer said:" : LEAD[source.type];
}

async function quotesFrom(state: State, turn: TurnContext, sources: Source[]): Promise<Quote[]> {
  const { understanding, coverage, query, request, search, verdict } = state;
  // Recall has already chosen its few, and one of them may be only a step on the way to another.
  if (sources.every(({ type, span }) => type !== "document" && type !== "web" && !span))
    return recalledQuotes(query, sources);
  // A follow-up that matches nothing cannot choose among a passage's sentences.
  const isUnmatched = understanding.followsUp && verdict === "weak" && search !== "done" && sources.length === 1;
  if (understanding.task === "document" || isUnmatched)
    return sources
      .map((source, index) => ({ number: index + 1, source, text: clip(source.text, QUOTE_LENGTH) }))
      .slice(0, state.library.documents.length + 2);
  if (coverage?.method === "sample") return sources.map(opening);
  const documents = new Set(sources.flatMap((source) => (source.type === "document" ? source.documentId : [])));
  // A follow-up is quoted for its own words, if it has any: those that it borrowed would bring the last answer back.
  const isOwn =
    search !== "done" && understanding.task !== "doubt" && tokenise(request.text, languageOf(request.text)).length > 0;
  const most = understanding.task === "list" || documents.size > 1 ? sources.length : 3;
  return bestQuotes(turn, isOwn ? request.text : query, sources, most);
}

/** Where a quote stands in its source, from which it differs only in its spaces and in being cut short. */
function spanOf(quote: string, source: string): Span {
  const places = [...source.matchAll(/\S/g)].map(({ index }) => index);
  const letters = quote.replace(/\s|…$/g, "");
  const at = Math.max(0, source.replace(/\s/g, "").indexOf(letters));
  return [places[at] ?? 0, (places[at + letters.length - 1] ?? source.length - 1) + 1];
}

function caveatOf({ search, plan, verdict, understanding: { task, followsUp } }: State): string {
  const searched = search === "done" || plan.path === "retrieve";
  if (!searched || verdict === "strong" || task === "document") return "";
  if (verdict !== "weak" || search === "done") return "This may not be the whole answer.";
  return followsUp
    ? "Nothing else matches, so this is from the same passage as before."
    : "Your documents do not seem to cover this.";
}

async function answerWithQuotes(state: State, turn: TurnContext): Promise<void> {
  const { live, question } = turn;
  const {
    plan,
    understanding: { task, confidence },
    library,
    coverage,
  } = state;
  // A statement is not a question, and quoting memories back at it would only confuse.
  const isStatement = task === "statement" && plan.path === "direct";
  const states = isStatement && (confidence >= CERTAIN || proposalsByRule(question.text).length > 0);
  const quotesNothing = states || task === "rework" || (task === "write" && plan.path === "direct");
  const sources = quotesNothing ? [] : state.generation.candidates.map(({ priority: _, ...source }) => source);
  if (!sources.length) {
    await live.recordSources([]);
    return live.write(withNothingToQuote(state, question));
  }

  const left = coverage && describeCoverage(coverage, state.evidence.length, state.evidence.length).toPerson;
  if (left) live.notice(left);
  const files = library.documents.map((document) => `${plain(document.name)} (${extentOf(document)})`);
  const attached = task === "document" && files.length ? [`Attached: ${files.join(", ")}.`] : [];
  const quotes = await quotesFrom(state, turn, sources);
  const groups = [...Map.groupBy(quotes, ({ source }) => leadOf(source))];
  // The sources are put in the order of their quotes, so that the footnotes count from 1.
  const ordered = [...new Set([...groups.flatMap(([, group]) => group.map(({ source }) => source)), ...sources])];
  await live.recordSources(ordered);
  const sentences: CheckedSentence[] = [];
  let written = attached.map((line) => `${line}\n\n`).join("");
  for (const [lead, group] of groups) {
    written += `${lead}\n\n`;
    for (const { text, source } of group) {
      const [index, start] = [ordered.indexOf(source), written.length + 2];
      written += `> ${plain(text)} [${index + 1}]\n\n`;
      const grounds = [{ source: index, span: spanOf(text, source.text) }];
      sentences.push({ start, end: written.length - 2, verdict: "supported", grounds });
    }
  }
  live.describe({ sentences });
  const sheets = library.documents.filter(isSheet).map(({ id }) => id);
  const hasSomeRows = quotes.some(({ source }) => source.type === "document" && sheets.includes(source.documentId));
  live.write(`${written}${hasSomeRows ? SOME_ROWS.inQuoteMode : caveatOf(state)}`.trimEnd());
}

export const quote: Step = async (state, turn) => {
  explainNoTools(state, turn);
  if (!turn.live.calls.length) await answerWithQuotes(state, turn);
  return { answered: true, acted: turn.live.calls.length > 0 };
};
