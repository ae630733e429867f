import { asActor } from "@/lib/db/client";
import type { Sheets } from "@/lib/documents/tables/engine";
import { type PlainQuery, plainQuery } from "@/lib/documents/tables/plain/plain-query";
import { nearestByEmbedder } from "@/lib/documents/tables/plain/vocabulary";
import { isEmpty, storeResult, writeResult } from "@/lib/documents/tables/results";
import { sqlString } from "@/lib/documents/tables/sql-text";
import type { QueryResult } from "@/lib/documents/tables/table";
import { isFootnoteError } from "@/lib/errors";
import { languageOf, mainLanguage } from "@/lib/language/detect";
import { isSlowReader } from "@/lib/models/budget";
import { commonLanguage } from "@/lib/models/embedder";
import { thresholds } from "@/lib/search/evaluator";
import { count } from "@/lib/text";
import { toEvidence } from "@/lib/turn/evidence/select";
import { roomForSources } from "@/lib/turn/pack/room";
import type { State, Step, TurnContext } from "../state";
import { UNCOMPUTED } from "./some-rows";
import { askForQuery, type QueryRequest } from "./write-query";

/** The steps that answer from a sheet by a query: write it, and run it. */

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

/** How many earlier questions the model is shown. */
const EARLIER = 2;
/** Of other documents, beside a result. */
const MOST_PASSAGES = 6;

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
  const written = await askForQuery({ ...request, earlier: request.earlier.slice(-EARLIER) }, profile, turn);
  const standIn = written ? undefined : (quick ?? (await writePlain()));
  // A model that sees no need for a query does not overrule a message that plainly asks for one.
  const plain = written === undefined || standIn?.isSure ? standIn : undefined;
  const sql = written || plain?.sql || doubtful?.sql;
  if (!sql && written === undefined && !request.failed) turn.live.notice(`The model wrote no query. ${UNCOMPUTED}`);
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

/** The result takes the place of the sheets' own passages, a few of which could only mislead, unless it has no rows. */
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
    ({ documentId = "", score }) => (!written.kept || !files.has(documentId)) && score >= thresholds().weak,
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
  return result ? withResult(result, computing, state, turn) : {};
};
