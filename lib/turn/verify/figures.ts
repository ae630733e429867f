import { isHedgedAt } from "@/lib/language/hedges";
import { type Figure, figuresIn } from "@/lib/language/numbers";
import { derivationOf, isSame, type Operation, precisionOf, roundsTo } from "./arithmetic";
import { type IndexedExcerpt, type SourceIndex, termsOf } from "./source-index";
import { cellAt, cellMeant, type Place } from "./tables";

/** The figures that an answer may use and no source has. */
export interface KnownFigures {
  /** Worked out by the calculator, or in sentences that have been confirmed. */
  results: Figure[];
  /** The others of those sentences. They can be worked with. */
  stated: Figure[];
  /** From the person's message, and from the sources' titles. They can be worked with, and confirm nothing. */
  given: Figure[];
}

/** Where a claim's figure comes from. */
export type Origin = {
  written: string;
  figure: Figure;
  places: Place[];
} /** `original` is the source's own figure, where the claim has rounded it or written it in another unit. */ & (
  | { type: "found"; original?: string; holder: Figure; isComputed: boolean }
  | { type: "derived" | "calculated"; statement: string }
  /** `places` has the cell that the claim is about. */
  | { type: "other cell" }
  | { type: "given" | "elsewhere" | "missing" }
);

type Operand = Figure & { place?: Place };

/** Among many figures some pair gives almost any result. So the fewer digits a figure has, the fewer are tried together. */
const OPERANDS = { least: 3, most: 24, precisionPerPair: 12, precise: 1_000 };
const BASELINE = /\b(from|than|versus|vs\.?|against|compared (to|with)) (\p{L}+ )?\p{Sc}?$/iu;

interface Usage {
  isHedged: boolean;
  isBaseline: boolean;
}

const placed = (excerpt: IndexedExcerpt): Operand[] =>
  excerpt.figures.map((figure) => ({ ...figure, place: { excerpt, cell: cellAt(excerpt, figure.start) } }));

/** The year that a figure is for: its column's, or the nearest in its sentence. */
function yearOf({ place, start }: Operand): number | undefined {
  if (!place) return undefined;
  const years = place.cell ? figuresIn(place.cell.header, "en") : place.excerpt.figures;
  const distance = (year: Figure): number => (year.start > start ? year.start - start : 2 * (start - year.start));
  return years.filter(({ kind }) => kind === "year").sort((a, b) => distance(a) - distance(b))[0]?.value;
}

/** The entailment model can do no arithmetic, so it is told the result. */
const IN_WORDS: Record<Operation, string> = {
  sum: "Together, the total is",
  product: "In all, that comes to",
  ratio: "The ratio, or share, is",
  difference: "The difference is",
  change: "The difference, or change, is",
};

/** A change from one year to another, with its direction. */
function trendOf(operation: Operation, [a, b]: Operand[], written: string): string | undefined {
  const [yearA, yearB] = [a && yearOf(a), b && yearOf(b)];
  if (!a || !b || !yearA || !yearB || yearA === yearB || a.kind === "year") return undefined;
  if (operation !== "difference" && operation !== "change") return undefined;
  const [high, low] = a.value * a.scale > b.value * b.scale ? [yearA, yearB] : [yearB, yearA];
  return `It was ${written} higher in ${high}, and ${written} lower in ${low}. So it ${high > low ? "increased" : "decreased"} by ${written}.`;
}

export interface FigureSearch {
  terms: Set<string>;
  /** Those of what the claim leans on. They say which cell is meant where it has no words of its own. */
  contextTerms: Set<string>;
  /** The excerpts that the claim is likeliest to rest on, best first. */
  nearest: IndexedExcerpt[];
  index: SourceIndex;
  known: KnownFigures;
}

/** `isBaseline` is for a figure that the claim compares with, which the claim's row and column do not describe. */
function lookUp(
  figure: Figure,
  written: string,
  { isHedged, isBaseline }: Usage,
  search: FigureSearch,
): Origin | undefined {
  const { nearest, index } = search;
  const isBare = [...search.terms].filter((term) => !/^\d/.test(term)).length <= 1;
  const terms = isBare ? search.terms.union(search.contextTerms) : search.terms;
  const isComputed = ({ place, start }: Operand): boolean =>
    start < (index.sources[place?.excerpt.source ?? -1]?.computed ?? 0);
  // A query gives a percentage as 19.8, or as 0.198.
  const formsOf = (given: Operand): Figure[] =>
    figure.kind === "percent" && isComputed(given)
      ? [1, 100].map((factor) => ({
          ...given,
          kind: "percent",
          value: given.value * factor,
          slack: given.slack * factor,
        }))
      : [given];
  const holders = nearest
    .flatMap(placed)
    .filter((given) => formsOf(given).some((form) => isSame(form, figure) || roundsTo(form, figure, isHedged)));
  const rivals = holders.map(
    ({ place }) => place && figure.kind !== "year" && !isBaseline && cellMeant(terms, place, index),
  );
  const meant = rivals.find((rival) => rival) || undefined;
  // Another table that merely has the figure, under no header, does not outweigh one that has it in the wrong place.
  const named = termsOf(`${meant?.excerpt.row?.cells[0]?.text ?? ""} ${meant?.cell?.header ?? ""}`).intersection(terms);
  const sharedWith = (excerpt?: IndexedExcerpt): number => excerpt?.terms.intersection(terms).size ?? 0;
  const outweighs = ({ excerpt }: Place): boolean =>
    named.isSubsetOf(excerpt.terms) || sharedWith(excerpt) > sharedWith(meant?.excerpt);
  const holder = holders.find(({ place }, at) => !rivals[at] && place && outweighs(place));
  if (holder?.place) {
    const source = index.sources[holder.place.excerpt.source]?.text;
    const original = holder.value === figure.value ? undefined : source?.slice(holder.start, holder.end);
    return { type: "found", written, figure, original, holder, isComputed: isComputed(holder), places: [holder.place] };
  }
  return meant && { type: "other cell", written, figure, places: [meant] };
}

/** Groups of figures that may have been worked with: the claim's own, those of its nearest rows or sentences, and the answer's. */
function operandGroups(claimed: Figure, precision: number, stated: Operand[], search: FigureSearch): Operand[][] {
  const { terms, nearest, known, index } = search;
  const mayUseYears = claimed.kind !== "percent" && claimed.slack === 0.5 && claimed.value * claimed.scale < 200;
  const usable = (figures: Operand[]): Operand[] => figures.filter(({ kind }) => mayUseYears || kind !== "year");
  const [first = [], second = []] = nearest.map((excerpt) => usable(placed(excerpt))).filter(({ length }) => length);
  const isPrecise = precision >= OPERANDS.precise;
  const best = first[0]?.place?.excerpt;
  const { source, row } = best ?? {};
  const table = isPrecise
    ? index.excerpts.filter((each) => row && each.source === source && each.row?.table === row.table)
    : [];
  // For a figure of few digits, another row counts only if the claim names it too.
  const isNamed = (other: IndexedExcerpt): boolean =>
    isPrecise || other === best || !other.terms.intersection(terms).isSubsetOf(best?.terms ?? terms);
  const around = [...new Set([...nearest.filter(isNamed), ...table])].flatMap(placed);
  const columns = first.map(({ place }) =>
    around.filter((each) => place?.cell && each.place?.cell?.header === place.cell.header),
  );
  const earlier = usable([...known.results, ...known.stated].slice(-4).toReversed());
  const given = usable(known.given);
  const groups = [
    usable(stated),
    first,
    ...columns,
    earlier,
    [...usable(stated), ...given],
    [...first, ...(row ? [] : second.filter(({ place }) => place && isNamed(place.excerpt)))],
  ];
  const wider = isPrecise ? [[...first, ...given, ...earlier], [...earlier, ...given], usable(around)] : [];
  const most = Math.max(OPERANDS.least, Math.min(OPERANDS.most, Math.sqrt(precision / OPERANDS.precisionPerPair)));
  return [...groups, ...wider].map((group, at) => (at ? group.slice(0, most) : group.slice(0, OPERANDS.most)));
}

/** Whether figures come from several rows of a sheet that the answer had only part of. */
function addsSomeRows(operands: Operand[], { sources }: SourceIndex): boolean {
  const rows = operands.flatMap(({ place }) => (place && sources[place.excerpt.source]?.someRows ? place.excerpt : []));
  return new Set(rows).size > 1;
}

/** Traces each figure of a claim. "One" is left out: it is seldom a count. */
export function traceFigures(claim: string, language: string, search: FigureSearch): Origin[] {
  const { index, known } = search;
  const all = figuresIn(claim, language).filter(({ kind, value }) => kind !== "word" || value > 1);
  const { years = [], amounts = [] } = Object.groupBy(all, ({ kind }) => (kind === "year" ? "years" : "amounts"));
  // Figures that stand together in one excerpt are taken from there.
  const heldBy = ({ figures }: IndexedExcerpt): number =>
    amounts.filter((each) => figures.some((given) => isSame(given, each) || roundsTo(given, each, false))).length;
  const nearest = search.nearest.toSorted((a, b) => heldBy(b) - heldBy(a));
  const figures = all.map((figure) => {
    const written = claim.slice(figure.start, figure.end) + (figure.kind === "percent" ? "%" : "");
    const before = claim.slice(Math.max(0, figure.start - 40), figure.start);
    const isHedged = isHedgedAt(claim, figure, language);
    // Outside English, any of several amounts may be the one that is compared with.
    const isCompared = language === "en" ? BASELINE.test(before) : amounts.length > 1;
    const isBaseline = (years.length < 2 || years.length !== amounts.length) && isCompared;
    // As many years as amounts go with them in order.
    const otherYears = years.filter((_, at) => years.length === amounts.length && amounts[at] !== figure);
    const terms = search.terms.difference(new Set(otherYears.map(({ value }) => String(value))));
    return {
      figure,
      written,
      isHedged,
      origin: lookUp(figure, written, { isHedged, isBaseline }, { ...search, terms, nearest }),
    };
  });
  const stated = figures.flatMap(({ figure, origin }): Operand[] =>
    origin?.type === "found" ? [{ ...figure, start: origin.holder.start, place: origin.places[0] }] : [],
  );
  return figures.map(({ figure, written, isHedged, origin }): Origin => {
    if (origin?.type === "found") return origin;
    const plain = { written, figure, places: [] };
    const isIn = (some: Figure[]): boolean => some.some((given) => isSame(given, figure));
    const isResult =
      figure.kind !== "year" &&
      (isIn(known.results) ||
        known.results.some((given) => roundsTo({ ...given, kind: figure.kind }, figure, isHedged)));
    if (!isResult && (origin || isIn(known.given))) return origin ?? { ...plain, type: "given" };

    const isElsewhere = !isResult && index.excerpts.some((excerpt) => isIn(excerpt.figures));
    // A year, or a figure that a source has, mostly follows from others by chance.
    const groups = operandGroups(figure, precisionOf(figure, isHedged), stated, search);
    const tried = groups.slice(0, isElsewhere || figure.kind === "year" ? 1 : undefined);
    const derivation = tried
      .flatMap((group) => derivationOf(figure, group, isHedged) ?? [])
      .find(({ operation, operands }) => operation !== "sum" || !addsSomeRows(operands, index));
    const places = derivation?.operands.flatMap(({ place }) => place ?? []) ?? [];
    const trend = derivation && trendOf(derivation.operation, derivation.operands, written);
    if (trend) return { ...plain, places, type: "derived", statement: trend };
    if (isResult) return { ...plain, places, type: "calculated", statement: `The result is ${written}.` };
    if (!derivation) return { ...plain, type: isElsewhere ? "elsewhere" : "missing" };
    return { ...plain, places, type: "derived", statement: `${IN_WORDS[derivation.operation]} ${written}.` };
  });
}

/** Whether a claim's figures are read off a query's result, from the rows that it names. The entailment model can make nothing of bare figures. */
export function isReadOff(origins: Origin[]): boolean {
  const own = origins.filter(({ type, figure }) => type !== "given" && figure.kind !== "year");
  return (
    own.every(({ type }) => type === "found") && own.some((origin) => origin.type === "found" && origin.isComputed)
  );
}

/** Whether a figure was traced, and would not turn up by chance as a year or a small count would. */
export const isTelling = ({ type, figure }: Origin): boolean =>
  type === "derived" || (type === "found" && figure.kind !== "year" && (figure.value >= 100 || figure.slack < 0.5));
