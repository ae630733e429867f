import { asActor } from "@/lib/db/client";
import { isSheet, openSheets } from "@/lib/documents/tables/engine";
import type { Mention, Table } from "@/lib/documents/tables/table";
import { isFootnoteError } from "@/lib/errors";
import { isSum } from "@/lib/tools/arithmetic/notation";
import { readSources } from "@/lib/turn/evidence/sources";
import { CERTAIN } from "@/lib/turn/understand/understanding";
import type { State, Step, TurnContext } from "../state";
import { UNCOMPUTED } from "./some-rows";
import type { Exchange } from "./write-query";

/** How many messages back a follow-up is traced. */
const EARLIER_MESSAGES = 10;

/** Small talk is not searched for, a sum is the calculator's, and a plain request for the web is for the web. */
export function mayCompute({ library, found, request, understanding: { task, confidence } }: State): boolean {
  const wantsWeb = task === "search" && confidence >= CERTAIN;
  return found !== undefined && library.documents.some(isSheet) && !isSum(request.text) && !wantsWeb;
}

async function earlierExchanges({ background }: State, { actor }: TurnContext): Promise<Exchange[]> {
  const messages = background.conversation.messages.slice(-EARLIER_MESSAGES);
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
