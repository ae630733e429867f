import type { Figure } from "@/lib/language/numbers";
import type { Origin } from "./figures";
import type { IndexedExcerpt, SourceIndex } from "./source-index";

/** Whether a figure that no source has is enough to mark its sentence. */

const LARGEST_SMALL = 24;
/** Arabic has a form of "million" that means two. */
const LARGEST_UNWRITTEN = 2;

export const isStray = ({ type, figure }: Origin): boolean => type === "missing" && figure.kind !== "word";

/** The start of the word that follows a figure, which mostly says what it counts. */
const countedBy = (text: string, { end }: Figure): string | undefined =>
  /^ ?(?![年月日])(\p{sc=Han}|[\p{L}\p{M}]{3})/u.exec(text.slice(end))?.[1];

/** As "the 1970s" and "los años 70" do. */
const namesYear = (year: Figure, short: Figure): boolean =>
  year.kind === "year" && short.scale === 1 && short.kind !== "percent" && year.value % 100 === short.value;

/**
 * Outside English, a source may have a small number in a form that is not read: inflected, as a month's name, or as an hour
 * on another clock. So that is stray only if the closest excerpt counts the same thing otherwise.
 */
export function isStrayAcrossLanguages(
  origin: Origin,
  claim: string,
  closest: IndexedExcerpt | undefined,
  index: SourceIndex,
): boolean {
  const { figure } = origin;
  const given = closest?.figures ?? [];
  if (!isStray(origin) || given.some((each) => namesYear(each, figure) || namesYear(figure, each))) return false;
  // The end of "1620–21".
  if (/\d{4}[-–/]$/.test(claim.slice(0, figure.start)) && figure.value < 100) return false;
  if (figure.value > (figure.scale > 1 ? LARGEST_UNWRITTEN : LARGEST_SMALL) || figure.slack < 0.5) return true;
  const counted = countedBy(claim, figure);
  const source = index.sources[closest?.source ?? -1]?.text ?? "";
  return counted !== undefined && given.some((each) => countedBy(source, each) === counted);
}
