import type { Figure } from "@/lib/language/numbers";

/** Whether one figure is another, or follows from others. */

const sizeOf = ({ value, scale }: Figure): number => value * scale;
/** A table that is in thousands or millions gives its figures bare. */
const unitsFor = (given: Figure, claimed: Figure): number[] =>
  given.scale === 1 && claimed.scale > 1 && given.kind !== "year"
    ? given.unit
      ? [1, given.unit]
      : [1, 1e3, 1e6]
    : [1];

/** How far a figure may be from what it was rounded from. The zeros of "about 46,000" may be rounding too. */
function toleranceOf(figure: Figure, isHedged: boolean): number {
  const zeros = isHedged && figure.slack === 0.5 ? (/0*$/.exec(String(figure.value))?.[0].length ?? 0) : 0;
  return Math.min(figure.slack * 10 ** zeros, Math.max(figure.slack, figure.value * 0.1)) * figure.scale * (1 + 1e-9);
}

/** "$1,234 million" is 1,234,000,000, and 1,234 in a table that is in millions. */
export function isSame(given: Figure, claimed: Figure): boolean {
  const isBare = claimed.scale === 1 || (given.scale === 1 && !given.unit);
  if (given.value === claimed.value && isBare) return true;
  return unitsFor(given, claimed).some(
    (unit) => Math.abs(sizeOf(given) * unit - sizeOf(claimed)) <= sizeOf(claimed) * 1e-12,
  );
}

export function roundsTo(given: Figure, claimed: Figure, isHedged: boolean): boolean {
  if (given.kind === "year" || claimed.kind === "year" || (given.kind === "percent") !== (claimed.kind === "percent"))
    return false;
  const tolerance = toleranceOf(claimed, isHedged);
  return unitsFor(given, claimed).some(
    (unit) =>
      given.slack * given.scale * unit < tolerance && Math.abs(sizeOf(given) * unit - sizeOf(claimed)) <= tolerance,
  );
}

/** How many other values a figure's digits tell it from. */
export const precisionOf = (figure: Figure, isHedged: boolean): number =>
  sizeOf(figure) / toleranceOf(figure, isHedged);

export type Operation = "sum" | "difference" | "product" | "ratio" | "change";

/** What a claimed figure could be, given two others. Years and percentages combine only in ways that mean something. */
function resultsOf(a: Figure, b: Figure, claimed: Figure): [Operation, number][] {
  const [x, y] = [sizeOf(a), sizeOf(b)];
  const sum: [Operation, number] = ["sum", x + y];
  const difference: [Operation, number] = ["difference", x - y];
  const kinds = [a.kind, b.kind];
  if (claimed.kind === "year") return a.kind === "year" && y < 100 ? [sum, difference] : [];
  if (kinds.includes("year")) return a.kind === b.kind && claimed.kind !== "percent" ? [difference] : [];
  if (claimed.kind === "percent") {
    if (kinds.includes("percent")) return a.kind === b.kind ? [sum, difference] : [];
    return [
      ["change", (100 * Math.abs(x - y)) / y],
      ["ratio", (100 * x) / y],
    ];
  }
  if (a.kind === "percent") return [];
  if (b.kind === "percent") return [y, 100 + y, 100 - y].map((share) => ["product", (x * share) / 100]);
  // Nobody divides a small count in words by a measure.
  const ratio: [Operation, number][] = a.kind === "word" && b.kind !== "word" ? [] : [["ratio", x / y]];
  return [sum, difference, ["product", x * y], ...ratio];
}

/** How a figure follows from some of the operands: by one step of arithmetic, or as the sum of them all. */
export function derivationOf<Operand extends Figure>(
  claimed: Figure,
  figures: Operand[],
  isHedged: boolean,
): { operation: Operation; operands: Operand[] } | undefined {
  // A small whole number is too easily met by rounding some quotient.
  const isCount = claimed.kind !== "percent" && claimed.slack === 0.5 && sizeOf(claimed) < 100 && !isHedged;
  const gives = (result: number): boolean =>
    Math.abs(result - sizeOf(claimed)) <= (isCount ? 1e-9 : toleranceOf(claimed, isHedged));
  const givesAmount = (result: number, first: Figure): boolean =>
    [...unitsFor(first, claimed), ...(claimed.scale === 1 ? [1 / first.scale] : [])].some((unit) =>
      gives(result * unit),
    );
  const operands = figures.filter((each) => sizeOf(each) > 1 || each.slack < 0.5);
  for (const a of operands)
    for (const b of operands) {
      const [operation] =
        resultsOf(a, b, claimed).find(([operation, result]) =>
          operation === "ratio" || operation === "change" ? gives(result) : givesAmount(result, a),
        ) ?? [];
      if (operation && a !== b) return { operation, operands: [a, b] };
    }
  const alike = operands.filter(({ kind }) => kind !== "year" && (kind === "percent") === (claimed.kind === "percent"));
  const total = alike.reduce((sum, each) => sum + sizeOf(each), 0);
  return alike[0] && alike.length > 2 && givesAmount(total, alike[0])
    ? { operation: "sum", operands: alike }
    : undefined;
}
