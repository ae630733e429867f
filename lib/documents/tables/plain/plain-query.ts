import type { Table } from "../table";
import { continued, type PlainRequest, requestOf } from "./request";
import { type PlainSql, plainSql } from "./sql";
import { type Asked, termsIn } from "./terms";
import type { FindNearest } from "./vocabulary";
import type { Term } from "./wording";

/** Writes a query with no chat model: a total, count, average, minimum or maximum, by some columns and for some values. */

const MOST_TABLES = 12;

export interface PlainQuestion extends Asked {
  /** It seems to lean on the message before it. */
  followsUp?: boolean;
}

interface Reading {
  request?: PlainRequest;
  /** Those of the messages that went into it. */
  terms: Term[];
  /** It is taken as a new question, though it may lean on the last. */
  mayLean: boolean;
}

async function readAgainst(
  table: Table,
  file: string,
  questions: PlainQuestion[],
  findNearest: FindNearest,
): Promise<Reading> {
  let reading: Reading = { terms: [], mayLean: false };
  for (const [at, question] of questions.entries()) {
    const terms = await termsIn(question, table, file, findNearest);
    const own = requestOf(terms, table);
    const isWhole = own && own.operations.length > 0 && own.measures.length + own.groups.length > 0;
    const standsAlone = own && plainSql(own, table) && (isWhole || !question.followsUp);
    const leans = at > 0 && own && !standsAlone && Object.values(own).some(({ length }) => length > 0);
    reading = leans
      ? { ...reading, request: reading.request && continued(reading.request, own), terms: [...reading.terms, ...terms] }
      : { request: own, terms, mayLean: question.followsUp === true };
  }
  return reading;
}

function guessIn(term: Term): string[] {
  if (!term.guessed || term.type === "sense") return [];
  return [`I took “${term.guessed}” to mean ${term.type === "column" ? term.column.header : "any row"}.`];
}

export interface PlainQuery extends PlainSql {
  /** A sentence for each word that the sheet lacks, with what was taken for it. */
  guesses: string[];
  /** Every word was known, and no other table fits as well. */
  isSure: boolean;
}

/**
 * For the last of `questions`, the others being those just before it that were answered by a query. Of the tables that can
 * answer it, the one that it names most of is taken, or else the first.
 */
export async function plainQuery(
  questions: PlainQuestion[],
  tables: Table[],
  files: Map<string, string>,
  findNearest: FindNearest,
): Promise<PlainQuery | undefined> {
  const candidates: (PlainQuery & { named: number })[] = [];
  for (const table of tables.slice(0, MOST_TABLES)) {
    const { request, terms, mayLean } = await readAgainst(
      table,
      files.get(table.documentId) ?? "",
      questions,
      findNearest,
    );
    const query = request && plainSql(request, table);
    if (!query) continue;
    candidates.push({
      ...query,
      description: query.description + (tables.length > 1 ? `, in the table ${table.name}` : ""),
      guesses: terms.flatMap(guessIn),
      isSure: !mayLean && !terms.some(({ guessed }) => guessed),
      named: terms.filter(({ type }) => type === "column" || type === "value" || type === "table").length,
    });
  }
  const [best, next] = candidates.sort((a, b) => b.named - a.named);
  return best && { ...best, isSure: best.isSure && best.named > (next?.named ?? 0) };
}
