import { asActor } from "@/lib/db/client";
import { isSheet, openSheets, type Sheets } from "@/lib/documents/tables/engine";
import { type PlainQuery, plainQuery } from "@/lib/documents/tables/plain/plain-query";
import { nearestByEmbedder } from "@/lib/documents/tables/plain/vocabulary";
import { isEmpty, storeResult, writeResult } from "@/lib/documents/tables/results";
import { sqlString } from "@/lib/documents/tables/sql-text";
import type { Mention, QueryResult, Table } from "@/lib/documents/tables/table";
import { isFootnoteError } from "@/lib/errors";
import { languageOf, mainLanguage } from "@/lib/language/detect";
import { LIMITS } from "@/lib/limits";
import { isSlowReader } from "@/lib/models/budget";
import { commonLanguage } from "@/lib/models/embedder";
import { thresholds } from "@/lib/search/evaluator";
import { count } from "@/lib/text";
import { isSum } from "@/lib/tools/arithmetic/notation";
import { toEvidence } from "@/lib/turn/evidence/select";
import { readSources } from "@/lib/turn/evidence/sources";
import { roomForSources } from "@/lib/turn/pack/room";
import type { State, Step, TurnContext } from "../state";
import { askForQuery, type Exchange, type QueryRequest } from "./write-query";

/** The steps that answer from a sheet by a query: open its tables, write the query, and run it. */

export interface Computing {
  sheets: Sheets;
  request: QueryRequest;
  /** What is to be run next. */
  sql?: string;
  /** Set if that was written with no chat model. */
  plain?: PlainQuery;
  /** A result that found nothing. It stands unless the second query does better. */
  doubtful?: QueryResult;
  /** The model is to write the query again. */
  retries?: boolean;
  /** The result is the first of the evidence. */
  done?: boolean;
}

const EARLIER = { forModel: 2, plain: 5 };
/** Of other documents, beside a result. */
const MOST_PASSAGES = 6;
const UNCOMPUTED = "Nothing was computed for this answer, so check any figure in it against the sheet.";

/** Small talk is not searched for, and a sum is the calculator's. */
export const mayCompute = ({ library, found, request }: State): boolean =>
  found !== undefined && library.documents.some(isSheet) && !isSum(request.text);

async function earlierExchanges({ background }: State, { actor }: TurnContext): Promise<Exchange[]> {
  const messages = background.conversation.messages.slice(-2 * EARLIER.plain);
  const answers = messages.filter(({ role }) => role === "assistant");
  if (!answers.length) return [];
  const sources = await asActor(actor, (tx) =>
    readSources(
      tx,
      answers.map(({ id }) => id),
    ),
  );
  return answers.flatMap(({ id, parentId }) => {
    const message = messages.find((each) => each.id === parentId)?.text;
    return message ? { message, sql: sources.get(id)?.find((source) => source.type === "query")?.sql } : [];
  });
}

/** First those of a document that is named, then those that the last query read, and then by what the search found. */
function byLikelihood(
  tables: Table[],
  { understanding, found = [] }: State,
  mentions: Mention[],
  last?: Exchange,
): Table[] {
  const names = new Set(last?.sql?.split(/[^\p{L}\p{M}\p{N}_]+/u));
  const scoreOf = ({ name, documentId, page }: Table): number => {
    const starts = tables
      .filter((other) => other.documentId === documentId && other.page > page)
      .map((other) => other.page);
    const own = found.filter(
      (each) => each.documentId === documentId && (each.page ?? 0) >= page && (each.page ?? 0) < Math.min(...starts),
    );
    const signs = [
      understanding.documentIds.includes(documentId),
      names.has(name),
      mentions.some(({ table }) => table === name),
    ];
    return signs.reduce((sum, sign) => 2 * sum + Number(sign), 0) + Math.max(0, ...own.map(({ score }) => score)) / 2;
  };
  const scores = new Map(tables.map((table) => [table, scoreOf(table)]));
  return tables.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
}

export const openTables: Step = async (state, turn) => {
  const documents = state.library.documents.filter(isSheet);
  const message = state.request.text;
  turn.live.step("Opening the tables");
  try {
    const [sheets, earlier] = await Promise.all([openSheets(turn.actor, documents), earlierExchanges(state, turn)]);
    if (!sheets.tables.length) return {};
    const mentions = await sheets.mentionsIn(message);
    const tables = byLikelihood(sheets.tables, state, mentions, earlier.at(-1));
    const files = new Map(documents.map(({ id, name }) => [id, name]));
    return {
      computing: {
        sheets,
        request: { tables, files, mentions, earlier, message, timeZone: state.background.profile.timeZone },
      },
    };
  } catch (error) {
    if (!isFootnoteError(error)) throw error;
    turn.live.notice(`The sheets could not be opened for a query. ${error.message} ${UNCOMPUTED}`);
    return {};
  }
};

async function withoutModel(
  { sheets, request }: Computing,
  { understanding }: State,
  { actor }: TurnContext,
): Promise<PlainQuery | undefined> {
  const { earlier, message, tables, files } = request;
  const texts = [...earlier.slice(earlier.findLastIndex(({ sql }) => !sql) + 1).map((each) => each.message), message];
  const questions = await Promise.all(
    texts.map(async (text, at) => ({
      text,
      language: languageOf(text, languageOf(texts.join(" "))),
      mentions: await sheets.mentionsIn(text),
      followsUp: at < texts.length - 1 ? at > 0 : understanding.followsUp,
    })),
  );
  const ofHeaders = mainLanguage(tables.map(({ columns }) => columns.map(({ header }) => header).join(" ")));
  return plainQuery(
    questions,
    tables,
    files,
    nearestByEmbedder(actor, commonLanguage(...questions.map(({ language }) => language), ofHeaders)),
  );
}

/**
 * The model writes the query, or finds that none is needed. A plain one stands in if there is no model, or it fails. One that
 * is sure also spares a slow model the work, which would take it a minute and which it does less well.
 */
export const writeQuery: Step = async (state, turn) => {
  const { computing, library } = state;
  if (!computing) throw new Error("No tables are open.");
  const { request, doubtful } = computing;
  const profile = library.model?.profile;
  const writePlain = async (): Promise<PlainQuery | undefined> =>
    request.failed ? undefined : withoutModel(computing, state, turn);
  const quick = !profile || isSlowReader(profile) ? await writePlain() : undefined;
  if (!profile || quick?.isSure) return { computing: { ...computing, sql: quick?.sql, plain: quick } };

  turn.live.step(request.failed ? "Correcting the query" : "Writing a query");
  const written = await askForQuery({ ...request, earlier: request.earlier.slice(-EARLIER.forModel) }, profile, turn);
  const plain = written === undefined ? await writePlain() : undefined;
  const sql = written || plain?.sql || doubtful?.sql;
  if (!sql && (written === undefined || request.failed))
    turn.live.notice(`The model wrote no query that works. ${UNCOMPUTED}`);
  return { computing: { ...computing, sql, plain, retries: false } };
};

/** Why a query that ran may still be a mistake. */
function doubtAbout(result: QueryResult): string | undefined {
  const unmatched = result.unmatched.map(
    ({ column, value, nearest }) =>
      `No row has ${column} = ${sqlString(value)}. It has ${nearest.map(sqlString).join(", ")}.`,
  );
  const doubt = unmatched.join(" ") || (isEmpty(result) && "It found nothing.");
  return doubt ? `${doubt} Correct it only if it misspells what was asked for. Otherwise repeat it.` : undefined;
}

/** The result takes the place of the sheets' own passages, a few of which could only mislead. */
async function withResult(
  result: QueryResult,
  computing: Computing,
  state: State,
  turn: TurnContext,
): Promise<Partial<State>> {
  const { files, tables } = computing.request;
  const written = writeResult(result, tables, 0.8 * roomForSources(state, turn, { patient: true }));
  if (written.kept && written.kept < result.total)
    turn.live.notice(
      `The query found ${count(result.total, "row")}, and this answer has only the first ${written.kept}. Ask for fewer, or for totals.`,
    );
  const id = await asActor(turn.actor, (tx) => storeResult(tx, turn.threadId, written));
  const passages = (state.found ?? []).filter(
    ({ documentId = "", score }) => !files.has(documentId) && score >= thresholds().weak,
  );
  return {
    computing: { ...computing, done: true },
    evidence: [
      { type: "query", id, score: 1, priority: -2 },
      ...toEvidence(passages.slice(0, MOST_PASSAGES), passages),
    ],
    plan: { path: "retrieve", offer: "never" },
    verdict: "strong",
  };
}

/** A model's query that fails, or finds nothing, goes back to it once. */
export const runQuery: Step = async (state, turn) => {
  const { computing } = state;
  if (!computing?.sql) throw new Error("No query has been written.");
  const { sheets, sql, request, plain } = computing;
  turn.live.step("Running the query");
  const outcome = await sheets.query(sql).catch((error: unknown) => {
    if (!isFootnoteError(error)) throw error;
    return error.message;
  });
  turn.live.signal.throwIfAborted();
  const [result, problem] =
    typeof outcome === "string" ? [computing.doubtful, outcome] : [outcome, doubtAbout(outcome)];
  if (problem && !plain && !request.failed)
    return {
      computing: { ...computing, request: { ...request, failed: { sql, problem } }, doubtful: result, retries: true },
    };
  if (result) return withResult(result, computing, state, turn);
  // SQLite's own words may quote the sheet, and a notice outlives its document.
  turn.live.notice(`The query failed, or passed its limit of ${LIMITS.querySeconds} seconds. ${UNCOMPUTED}`);
  return {};
};
