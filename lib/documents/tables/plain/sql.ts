import { sqlString } from "../sql-text";
import type { Column, Table } from "../table";
import { type Field, isMeasure, type PlainRequest } from "./request";
import type { Operation } from "./vocabulary";

export interface PlainSql {
  sql: string;
  /** What it computes, in words, so that a misreading shows. */
  description: string;
  /** How many of its last columns are amounts. */
  amounts: number;
}

const FUNCTIONS: Record<Operation, [sql: string, word: string]> = {
  sum: ["SUM", "Total"],
  count: ["COUNT", "Number of"],
  average: ["AVG", "Average"],
  minimum: ["MIN", "Lowest"],
  maximum: ["MAX", "Highest"],
};
const MOST_MEASURES = 6;

const and = (parts: string[]): string => new Intl.ListFormat("en-GB").format(parts);
const nameOf = ({ column, part }: Field): string => (part ? `${part} of ${column.header}` : column.header);
const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

function conditionsOf({ filters }: PlainRequest): { sql: string[]; words: string } {
  const sql = filters.map(({ column, part, values }) => {
    const list = values.map((value) => (typeof value === "string" ? sqlString(value) : value)).join(", ");
    return `${part ? `${part}(${column.name})` : column.name} ${values.length > 1 ? `IN (${list})` : `= ${list}`}`;
  });
  const words = filters.map((field) => `${nameOf(field)} is ${field.values.join(" or ")}`);
  return { sql, words: words.length ? `, where ${and(words)}` : "" };
}

const where = (conditions: string[]): string => (conditions.length ? `\nWHERE ${conditions.join(" AND ")}` : "");

function aggregatesOf({ operations, measures, groups }: PlainRequest, table: Table): { sql: string; label: string }[] {
  const apply = (operation: Operation, { name, header }: Column): { sql: string; label: string } => {
    const [sql, word] = FUNCTIONS[operation];
    return {
      sql: `${sql}(${name})`,
      label: header.startsWith(word) && operation === "sum" ? header : `${word} ${header}`,
    };
  };
  const extremes = operations.filter((each) => each === "minimum" || each === "maximum");
  if (
    operations.includes("count") &&
    !operations.includes("average") &&
    !(operations.includes("sum") && measures.some((each) => isMeasure(each, table)))
  ) {
    // "How many units" asks for a sum, and "how many regions" for their different values.
    const counts = measures.map((column) =>
      isMeasure(column, table)
        ? apply("sum", column)
        : { sql: `COUNT(DISTINCT ${column.name})`, label: `Number of different ${column.header} values` },
    );
    return counts.length ? counts : [{ sql: "COUNT(*)", label: "Number of rows" }];
  }
  const columns = measures.length ? measures : table.columns.filter((column) => isMeasure(column, table));
  if (
    columns.length > MOST_MEASURES ||
    columns.some((column) => !isMeasure(column, table) && extremes.length < operations.length)
  )
    return [];
  const others = operations.filter((each) => each === "sum" || each === "average");
  // "The region with the highest sales" means by their total, and "the highest sale in each region" does not, so both are given.
  const wanted: Operation[] =
    groups.length && extremes.length ? (others.length ? others : ["sum", ...extremes]) : [...others, ...extremes];
  return (wanted.length ? wanted : ["sum" as const]).flatMap((operation) =>
    columns.flatMap((column) => (operation === "sum" && !isMeasure(column, table) ? [] : apply(operation, column))),
  );
}

/** Undefined if the request asks for nothing to be computed. */
export function plainSql(request: PlainRequest, table: Table): PlainSql | undefined {
  const { operations, measures, groups } = request;
  const isImplied = groups.length > 0 && measures.length > 0 && measures.every((column) => isMeasure(column, table));
  const aggregates = operations.length || isImplied ? aggregatesOf(request, table) : [];
  const [first, second] = aggregates;
  if (!first) return undefined;
  const conditions = conditionsOf(request);
  const from = `FROM ${table.name}${where(conditions.sql)}`;
  const what = and(aggregates.map(({ label }) => label));

  const extreme = /^M(?:IN|AX)\((.*)\)$/.exec(first.sql)?.[1];
  if (extreme && !second && !groups.length)
    return {
      sql: `SELECT * FROM ${table.name}${where([...conditions.sql, `${extreme} = (SELECT ${first.sql} ${from.replace("\n", " ")})`])}`,
      description: `${what}${conditions.words}`,
      amounts: 0,
    };

  const keys = groups.map(({ column: { name }, part }) =>
    part === "month" ? `strftime('%Y-%m', ${name}) AS month` : part ? `year(${name}) AS year` : name,
  );
  const listed = [...keys, ...aggregates.map(({ sql, label }) => `${sql} AS ${quoted(label)}`)].join(", ");
  const places = keys.map((_, at) => at + 1).join(", ");
  const ranks = operations.includes("minimum") || operations.includes("maximum");
  const isInTime = !ranks && groups.every(({ column }) => column.type !== "text");
  const order = isInTime ? places : `${keys.length + 1}${operations.includes("minimum") ? " NULLS LAST" : " DESC"}`;
  return {
    sql: `SELECT ${listed}\n${from}${keys.length ? `\nGROUP BY ${places} ORDER BY ${order}` : ""}`,
    description: `${what}${groups.length ? ` by ${and(groups.map(nameOf))}` : ""}${conditions.words}`,
    amounts: aggregates.length,
  };
}
