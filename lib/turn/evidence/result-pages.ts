import { FORMATS } from "@/lib/documents/formats";
import { bytesOf, type Reading, readNow } from "@/lib/documents/web/read-now";
import { openWebFile } from "@/lib/documents/web/web-file";
import { isFootnoteError, logError } from "@/lib/errors";
import { mainLanguage } from "@/lib/language/detect";
import { LIMITS } from "@/lib/limits";
import { interleave } from "@/lib/lists";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { scoreTexts, thresholds } from "@/lib/search/evaluator";
import { tokenise } from "@/lib/search/tokenise";
import { settings } from "@/lib/settings";
import { count } from "@/lib/text";
import { fetchAddress } from "@/lib/tools/web-pages/fetch";
import { fetchPolicy, pagesPerSearch } from "@/lib/tools/web-pages/policy";
import type { WebResult } from "@/lib/tools/web-search/search";
import type { TurnContext } from "../state";

/** The pages behind a search's best results. Only the passages that an answer is given are kept. */

export type GradedResult = WebResult & { score: number; fromPage?: boolean };

/** Of each page: the passages that words pick for the evaluator, and those that it may keep. */
const PASSAGES = { graded: 6, kept: 3 };
/** The share of a snippet's words that they may lack, such as a date that the provider put in front. */
const MISSING_WORDS = 0.1;
/** Pictures and recordings have no text until a job has worked on them. */
const UNREAD_VIEWS = ["picture", "recording"];

async function readPage(url: string, { actor }: TurnContext, signal: AbortSignal): Promise<Reading | undefined> {
  const limits = { policy: fetchPolicy(), bytes: LIMITS.webPageBytes, seconds: LIMITS.fetchSeconds, signal };
  try {
    return await fetchAddress(url, limits, async (download) => {
      const file = await openWebFile(download);
      if (file.format && UNREAD_VIEWS.includes(FORMATS[file.format].view)) return undefined;
      return readNow(actor, file, await bytesOf(file), signal);
    });
  } catch (error) {
    if (!signal.aborted && !isFootnoteError(error)) logError("reading a search result's page", error);
    return undefined;
  }
}

/** By the query's words, and by the snippet's, which lead to the place that the search provider matched. */
async function likeliest({ passages }: Reading, query: string, snippet: string): Promise<Reading["passages"]> {
  const texts = passages.map(({ section, text }, at) => ({ id: String(at), text: `${section}\n${text}` }));
  const index = await new Bm25Index(tokenise, mainLanguage(texts.map(({ text }) => text))).addAll(texts);
  const hits = [query, snippet].map((words) => searchLexically([index], words).map(({ id }) => Number(id)));
  const order = new Set([...interleave(hits), ...passages.keys()]);
  return [...order].slice(0, PASSAGES.graded).flatMap((at) => passages[at] ?? []);
}

/** A page's best passages. Its snippet stays unless they have its words, since the page that came may lack what the provider saw. */
async function bestOf(
  result: GradedResult,
  reading: Reading,
  query: string,
  { actor }: TurnContext,
): Promise<GradedResult[]> {
  const passages = await likeliest(reading, query, result.text);
  const scores = await scoreTexts(
    actor,
    query,
    passages.map(({ text }) => `${result.title}. ${text}`),
  );
  const best = passages
    .map(({ text }, at): GradedResult => ({ ...result, text, score: scores[at] ?? 0, fromPage: true }))
    .sort((a, b) => b.score - a.score)
    .filter(({ score }, at) => at < PASSAGES.kept && (at === 0 || score >= thresholds().weak));
  const words = new Set(tokenise(result.text));
  const missing = words.difference(new Set(best.flatMap(({ text }) => tokenise(text))));
  const isCovered = best.length > 0 && missing.size <= words.size * MISSING_WORDS;
  return isCovered ? best : [...best, result].sort((a, b) => b.score - a.score);
}

/** Puts passages of the best results' pages in place of their snippets. A page that is slow, refused or unreadable leaves its snippet. */
export async function withPagesRead(
  results: GradedResult[],
  query: string,
  turn: TurnContext,
): Promise<GradedResult[]> {
  const { live } = turn;
  const best = results.toSorted((a, b) => b.score - a.score).slice(0, pagesPerSearch());
  if (!best.length) return results;
  live.step(`Reading ${count(best.length, "page")}`);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), settings().FOOTNOTE_SEARCH_PAGES_SECONDS * 1_000);
  const signal = AbortSignal.any([live.signal, deadline.signal]);
  const lists = await Promise.all(
    results.map(async (result) => {
      const reading = best.includes(result) ? await readPage(result.url, turn, signal) : undefined;
      return reading ? bestOf(result, reading, query, turn) : [result];
    }),
  ).finally(() => clearTimeout(timer));
  live.signal.throwIfAborted();
  return interleave(lists);
}
