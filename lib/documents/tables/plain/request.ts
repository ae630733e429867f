import type { Column, Table } from "../table";
import { isOperation, type Operation } from "./vocabulary";
import type { Term } from "./wording";

/** What a message plainly asks of a table. */

/** A column, or the year or the month of its dates. */
export interface Field {
  column: Column;
  part?: "year" | "month";
}

export interface PlainRequest {
  operations: Operation[];
  /** The columns to add up, or for a count those whose different values are counted. */
  measures: Column[];
  groups: Field[];
  filters: (Field & { values: (string | number)[] })[];
}

const isYear = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 1900 && Number(value) <= 2100;
const holdsYears = ({ type, examples, shown }: Column): boolean =>
  type === "number" && !shown && examples.every(isYear);

/** Numbers that name rows, and do not add up. */
function holdsIds({ type, header, examples: [least, greatest], distinct }: Column, { rows }: Table): boolean {
  const countsUp = distinct === rows && rows > 9 && Number(greatest) - Number(least) + 1 === rows;
  return (
    type === "number" &&
    (countsUp || /(?:\b|_)(?:id|no|nr|code|zip)\.?$|#/i.test(header) || /\p{Ll}I[Dd]$/u.test(header))
  );
}

export const isMeasure = (column: Column, table: Table): boolean =>
  column.type === "number" && !holdsYears(column) && !holdsIds(column, table);

export const isSameField = (a: Field, b: Field): boolean => a.column === b.column && a.part === b.part;

/** Undefined if any word is left unexplained, since to pass over "refunded" or "except" would answer another question. */
export function requestOf(terms: Term[], table: Table): PlainRequest | undefined {
  const senses = terms.flatMap((term) => (term.type === "sense" ? term.sense : []));
  if (terms.some(({ type }) => type === "unknown") || senses.includes("beyond")) return undefined;
  const columns = terms.filter((term) => term.type === "column");
  const dates = [...columns.map(({ column }) => column), ...table.columns].find(({ type }) => type === "date");
  const years = table.columns.find(holdsYears);
  const timeField = (part: "year" | "month"): Field | undefined =>
    part === "year" && years ? { column: years } : dates && { column: dates, part };

  // In "total by region" a column called Total is both what is wanted and how. In "total price" it is only how.
  const stated = senses.filter(isOperation);
  const lenders = stated.length ? [] : columns.filter(({ sense }) => isOperation(sense));
  const operations = [...new Set([...stated, ...lenders.map(({ sense }) => sense).filter(isOperation)])];
  // What is counted must be named: "customers" is near Revenue.
  if (operations.includes("count") && columns.some(({ guessed, column }) => guessed && column.type === "number"))
    return undefined;
  const hasOtherMeasure = columns.some((term) => !lenders.includes(term) && isMeasure(term.column, table));
  const request: PlainRequest = { operations, measures: [], groups: [], filters: [] };
  const filter = (field: Field, value: string | number): void => {
    const same = request.filters.find((each) => isSameField(each, field));
    if (same) same.values.push(value);
    else request.filters.push({ ...field, values: [value] });
  };

  const firstBy = terms.find((term) => term.type === "sense" && term.sense === "by")?.at ?? Number.POSITIVE_INFINITY;
  for (const [index, term] of terms.entries()) {
    const [before, after] = [terms[index - 1], terms[index + 1]];
    if (term.type === "value") filter(term, term.value);
    if (term.type === "month" || term.type === "number") {
      const isNamed =
        term.type === "number" &&
        before?.type === "column" &&
        before.at === term.at - 1 &&
        before.column.type === "number" &&
        !isMeasure(before.column, table);
      const field = isNamed
        ? before
        : term.type === "month"
          ? timeField("month")
          : isYear(term.value) && timeField("year");
      // "By 2025" is up to then.
      if (!field || (before?.at === firstBy && term.at === firstBy + 1)) return undefined;
      filter(field, term.value);
    }
    if (term.type === "sense" && (term.sense === "year" || term.sense === "month")) {
      if (
        [before, after].some(
          (beside) =>
            beside?.type === (term.sense === "year" ? "number" : "month") && Math.abs(beside.at - term.at) < 3,
        )
      )
        continue;
      const field = timeField(term.sense);
      // "Monthly average" may be an average of monthly totals.
      if (!field || (operations.includes("average") && term.at < firstBy)) return undefined;
      request.groups.push(field);
    }
    if (term.type !== "column" || (lenders.includes(term) && hasOtherMeasure)) continue;
    const { column } = term;
    const isUnique = column.distinct >= table.rows * 0.9;
    if (isMeasure(column, table)) request.measures.push(column);
    else if (
      column.type === "date" &&
      terms.some(
        (each) =>
          each.type === "number" ||
          each.type === "month" ||
          (each.type === "sense" && ["year", "month"].includes(each.sense)),
      )
    )
      continue;
    else if (term.at > firstBy)
      isUnique && operations.some((each) => each !== "sum") ? undefined : request.groups.push({ column });
    else if (operations.includes("count") || column.type === "date") request.measures.push(column);
    else if (!isUnique) request.groups.push({ column });
  }

  // In "region North", the column only says where the value is.
  const isFiltered = (field: Field): boolean =>
    request.filters.some((each) => isSameField(each, field) && each.values.length === 1);
  const several = request.filters.filter(({ values }) => values.length > 1);
  // "2020 to 2024" is a range, and "2020 and 2024" is not.
  if (several.some(({ values: [a, b] }) => typeof a === "number" && Math.abs(a - Number(b)) > 1)) return undefined;
  const groups = [...request.groups, ...several].filter(
    (field, at, all) => !isFiltered(field) && all.findIndex((each) => isSameField(each, field)) === at,
  );
  const measures = [...new Set(request.measures)].filter((column) => !isFiltered({ column }));
  return { ...request, measures, groups: groups.map(({ column, part }) => ({ column, part })) };
}

/** A follow-up keeps whatever it does not say anew. */
export function continued(earlier: PlainRequest, now: PlainRequest): PlainRequest {
  const isReplaced = (field: Field): boolean =>
    [...now.filters, ...now.groups].some((each) => isSameField(each, field));
  const isCount = ({ operations }: PlainRequest): boolean => operations.includes("count");
  const startsAnew = now.operations.length > 0 && isCount(now) !== isCount(earlier);
  return {
    operations: now.operations.length ? now.operations : earlier.operations,
    measures: now.measures.length || startsAnew ? now.measures : earlier.measures,
    groups: now.groups.length ? now.groups : earlier.groups,
    filters: [...earlier.filters.filter((field) => !isReplaced(field)), ...now.filters],
  };
}
