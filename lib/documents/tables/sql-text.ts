import type { Column } from "./table";

/** Finds what SQLite would run without complaint, and answer wrongly. Nothing here guards it: the authorizer does. */

const TOKEN =
  /\s+|--.*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|\d+\.?\d*(?:e[-+]?\d+)?|[\p{L}\p{M}\p{N}_]+|[<>!=]=|<>|[\s\S]/giu;
const COMPARISON = /^(?:[=<>]=?|!=|<>|in|between)$/;
const AGGREGATES = ["sum", "total", "avg", "count", "median"];

interface Token {
  /** In small letters, and without the quotes of a name. */
  word: string;
  start: number;
  end: number;
  /** How many brackets are open around it. */
  depth: number;
  /** Of a string. */
  literal?: string;
}

function tokensOf(sql: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: text, index: start } of sql.matchAll(TOKEN)) {
    if (/^(?:\s|--|\/\*)/.test(text)) continue;
    if (text === ")") depth--;
    const word = (/^["`[]./s.test(text) ? text.slice(1, -1) : text).toLowerCase();
    const literal = /^'./s.test(text) ? text.slice(1, -1).replaceAll("''", "'") : undefined;
    tokens.push({ word, start, end: start + text.length, depth, literal });
    if (text === "(") depth++;
  }
  return tokens;
}

const isInteger = (token?: Token): boolean => /^\d+$/.test(token?.word ?? "");

const closing = (tokens: Token[], open: number): number =>
  tokens.findIndex(({ word, depth }, at) => at > open && word === ")" && depth === tokens[open]?.depth);

/** Whether a division is meant to drop its remainder, as it is for a month's quarter or a year's decade. */
function makesBuckets(tokens: Token[], at: number): boolean {
  const [before, divisor] = [tokens[at - 1], tokens[at + 1]];
  if (!isInteger(divisor)) return false;
  const [times, factor] = tokens.slice(at + 2, at + 5).filter(({ word }) => word !== ")");
  if (times?.word === "*" && factor?.word === divisor?.word && divisor?.word !== "100") return true;
  const open =
    before?.word === ")"
      ? tokens.findLastIndex(({ word, depth }, place) => place < at && word === "(" && depth === before.depth)
      : at;
  const words = tokens
    .slice(Math.max(0, open - 1), at)
    .map(({ word }, place, all) => word + (all[place + 1]?.word ?? ""));
  return (
    words.some((word) => /^(?:strftime|month|year)\($/.test(word)) &&
    !words.some((word) => AGGREGATES.includes(word.slice(0, -1)))
  );
}

/** In SQLite 7 / 2 is 3, and `strftime` gives text, which equals no number. This writes what was meant. */
export function repaired(sql: string): string {
  const tokens = tokensOf(sql);
  const insertions = tokens.flatMap(({ word, start }, at): [number, string][] => {
    const isReal = [tokens[at - 1], tokens[at + 1]].some((beside) => /^\d+\./.test(beside?.word ?? ""));
    if (word === "/" && !isReal && !makesBuckets(tokens, at)) return [[start, "* 1.0 "]];
    if (!["strftime", "substr", "year", "month"].includes(word) || tokens[at + 1]?.word !== "(") return [];
    const close = closing(tokens, at + 1);
    const [operator, operand] = tokens.slice(close + 1, close + 5).filter(({ word }) => word !== "(" && word !== "not");
    const end = tokens[close]?.end;
    const differs = word === "year" || word === "month" ? operand?.literal !== undefined : isInteger(operand);
    return end && COMPARISON.test(operator?.word ?? "") && differs
      ? [
          [start, "CAST("],
          [end, " AS INTEGER)"],
        ]
      : [];
  });
  return insertions
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), sql)
    .replace(/[;\s]+$/, "")
    .trim();
}

export const hasSeveralStatements = (sql: string): boolean => tokensOf(sql).some(({ word }) => word === ";");

/** The strings that a column is required to equal. */
export function filtersIn(sql: string): { column: string; value: string }[] {
  const tokens = tokensOf(sql);
  return tokens.flatMap(({ word: column }, at) => {
    const from = tokens[at + 1]?.word === "not" ? at + 2 : at + 1;
    const operator = tokens[from]?.word ?? "";
    const isList = operator === "in" && tokens[from + 2]?.literal !== undefined;
    const operands = isList
      ? tokens.slice(from + 2, closing(tokens, from + 1))
      : /^(?:==?|!=|<>)$/.test(operator)
        ? tokens.slice(from + 1, from + 2)
        : [];
    return operands.flatMap(({ literal }) => (literal ? { column, value: literal } : []));
  });
}

/** A column beside a sum that is not grouped by it, for which SQLite picks any row. */
function ungrouped(tokens: Token[], names: Set<string>): string | undefined {
  const outer = tokens.filter(({ depth }) => depth === 0).map(({ word }) => word);
  if (outer.includes("group") || tokens.some(({ word }) => word === "over")) return undefined;
  const [first, last] = ["select", "from"].map((keyword) =>
    tokens.findIndex(({ word, depth }) => word === keyword && !depth),
  );
  const listed = tokens.slice(first, (last ?? 0) + 1);
  const sums = listed.some(({ word }, at) => AGGREGATES.includes(word) && listed[at + 1]?.word === "(");
  if (!sums || listed.slice(1).some(({ word }) => word === "select")) return undefined;
  const isFixed = (name: string): boolean =>
    outer.some((word, at) => word === name && outer[at + 1] === "=") && !outer.includes("or");
  return listed.find(
    ({ word, depth }, at) =>
      !depth &&
      names.has(word) &&
      /^(?:select|,|\.)$/.test(listed[at - 1]?.word ?? "") &&
      listed[at + 1]?.word !== "(" &&
      !isFixed(word),
  )?.word;
}

/** COUNT takes a condition that is false, or an ELSE 0, for a row all the same, and a DISTINCT 1 for one row. */
function miscounts(tokens: Token[], open: number): boolean {
  const depth = (tokens[open]?.depth ?? 0) + 1;
  const words = tokens
    .slice(open + 1, closing(tokens, open))
    .flatMap((token) => (token.depth === depth ? token.word : []));
  if (!words.includes("case")) return words.some((word) => COMPARISON.test(word));
  return /\belse \d|^distinct .*\bthen \d/.test(words.join(" "));
}

/** What is wrong with a query that reads these columns, said so that its writer can mend it. */
export function faultIn(sql: string, columns: Column[]): string | undefined {
  const tokens = tokensOf(sql);
  const allAre = (name: string, type: Column["type"]): boolean => {
    const named = columns.filter((column) => column.name === name);
    return named.length > 0 && named.every((column) => column.type === type);
  };
  for (const [at, { word }] of tokens.entries()) {
    const [next, operand, after] = tokens.slice(at + 1, at + 4);
    if (!next || !operand) break;
    if (word === "count" && next.word === "(" && miscounts(tokens, at + 1))
      return "This COUNT does not count the rows that meet the condition. Use SUM(condition).";
    if (
      allAre(word, "date") &&
      COMPARISON.test(next.word) &&
      (isInteger(operand) || /^(?!\d{4}-\d\d-\d\d)\d/.test(operand.literal ?? ""))
    )
      return `${word} holds dates: compare it with one like '2024-12-31', or use year(${word}).`;
    if (next.word !== "(" || after?.word !== ")" || ![...AGGREGATES, "min", "max"].includes(word)) continue;
    if (operand.literal !== undefined) return `${operand.word} is a string. Write a column's name without quotes.`;
    if (!["count", "min", "max"].includes(word) && (allAre(operand.word, "text") || allAre(operand.word, "date")))
      return `${operand.word} does not hold numbers, so it has no ${word}.`;
  }
  const loose = ungrouped(tokens, new Set(columns.map(({ name }) => name)));
  return loose && `${loose} stands beside a sum or a count: add GROUP BY ${loose}, or leave it out.`;
}

export const sqlString = (text: string): string => `'${text.replaceAll("'", "''")}'`;
