import { fold } from "@/lib/language/words";
import { numberAt, widthOf } from "./cells";
import type { GridRow } from "./grid";

/**
 * Tells a table's data from the totals that its author put among them, which a query would count twice. A row is a total
 * on two of three signs: its label, its sums, and that it lacks what the other rows have. So a firm called Total stays.
 */

const LABELS =
  fold(`total totals subtotal subtotals sum overall average gesamt gesamtsumme gesamtergebnis insgesamt summe
  zwischensumme ergebnis totaux totale totali totaal totalt totais totales somme suma soma summa razem ogółem celkem toplam
  yhteensä összesen итого всего итог разом المجموع الإجمالي कुल योग 합계 소계 총계`).split(/\s+/);
const LABEL = new RegExp(`(?<!\\p{L})(?:${LABELS.join("|")})(?!\\p{L})|[合小总總総][计計]`, "u");
const ONLY_A_LABEL = new RegExp(`^(?:grand |sub-?|sous-)?(?:${LABEL.source})(?: general)?\\W*$`, "u");
/** A column that this share of rows fill is one that a row of data would fill. */
const USUALLY = 0.6;
/** Among fewer rows than this, one is too often the sum of the others by chance. */
const NO_CHANCE_FROM = 5;

/** Sums of some rows, by column. */
class Sums {
  count = 0;
  private readonly sums: number[] = [];

  add(numbers: (number | undefined)[]): void {
    this.count++;
    for (const [column, value] of numbers.entries()) this.sums[column] = (this.sums[column] ?? 0) + (value ?? 0);
  }

  /** In how many columns a row has these sums. Figures that were rounded one by one add up only nearly. */
  matches(numbers: (number | undefined)[]): number {
    const isSum = (value: number | undefined, column: number): boolean =>
      value !== undefined && value !== 0 && Math.abs(value - (this.sums[column] ?? 0)) <= Math.abs(value) * 1e-4;
    return this.count ? numbers.filter(isSum).length : 0;
  }
}

const labelsOf = (row: GridRow): string[] =>
  row.cells.filter((cell, column) => cell && row.values?.[column] === undefined && /\p{L}/u.test(cell));

const labelOf = (row: GridRow): string => labelsOf(row)[0] ?? "";

/** A line of words under a table, such as where its figures come from. */
function withoutNotes(rows: GridRow[], width: number): GridRow[] {
  const isLine = (row: GridRow): boolean => row.cells.filter(Boolean).length === 1 && labelOf(row) !== "";
  const end = rows.findLastIndex((row) => !isLine(row)) + 1;
  const [last, next] = [rows[end - 1], rows[end]];
  const isApart = last && next && (next.number > last.number + 1 || LABEL.test(fold(labelOf(last))));
  return width > 1 && isApart ? rows.slice(0, end) : rows;
}

/** A figure of one or two digits is easily a sum by chance. */
const isPrecise = (numbers: (number | undefined)[]): boolean =>
  numbers.some((value) => value !== undefined && String(Math.abs(value)).replace(/\.|0+$/g, "").length > 2);

export function splitTotals(all: GridRow[]): { data: GridRow[]; totals: GridRow[] } {
  const columns = [...Array(widthOf(all)).keys()];
  const rows = withoutNotes(all, columns.length);
  const share = (has: (row: GridRow) => unknown): number => rows.filter(has).length / rows.length;
  const usual = columns.filter((column) => share(({ cells }) => cells[column]) >= USUALLY);
  const numeric = usual.filter((column) => share((row) => numberAt(row, column) !== undefined) >= USUALLY);
  const naming = usual.filter((column) => !numeric.includes(column));
  const numbersOf = (row: GridRow): (number | undefined)[] => columns.map((column) => numberAt(row, column));

  const [data, totals]: [GridRow[], GridRow[]] = [[], []];
  const [whole, rest] = [new Sums(), new Sums()];
  let group = new Sums();
  // A total may also stand first, over all the rest.
  for (const row of rows.slice(1)) rest.add(numbersOf(row));
  for (const [at, row] of rows.entries()) {
    const numbers = numbersOf(row);
    const labels = labelsOf(row).slice(0, 2).map(fold);
    const isLabelled = labels.some((label) => LABEL.test(label));
    const summed = (at ? [group, whole] : [rest]).filter((sums) => sums.matches(numbers) > 0);
    const named = naming.filter((column) => row.cells[column]).length;
    const lacks = named < naming.length;
    const isLast = at === rows.length - 1;
    // Where rows have only one name, a total lacks nothing, and its place at the end is the sign.
    const endsList = naming.length < 2 && (isLast || (totals.length > 0 && !group.count && at >= rows.length - 3));
    const isOnlyLabel = labels.some((label) => ONLY_A_LABEL.test(label));
    const isSurelySum = (sums: Sums): boolean =>
      lacks
        ? sums.count > 1 && named < 2 && (isLast || !named || sums.matches(numbers) > 1)
        : endsList &&
          sums.count >= NO_CHANCE_FROM &&
          sums.matches(numbers) === numeric.length &&
          (numeric.length > 1 || isPrecise(numbers));
    const isTotal = isLabelled ? summed.length > 0 || (isOnlyLabel && (lacks || endsList)) : summed.some(isSurelySum);
    if (isTotal && numbers.some((value) => value !== undefined)) {
      totals.push(row);
      group = new Sums();
      continue;
    }
    data.push(row);
    for (const sums of [whole, group]) sums.add(numbers);
  }
  return { data, totals };
}
