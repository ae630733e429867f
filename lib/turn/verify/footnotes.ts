import { applyEdits, type Citation, type Edit, formOf, moverFor, removalOf } from "@/lib/turn/evidence/citations";
import type { CheckedStatement } from "./text-check";
import type { CheckedSentence } from "./verdicts";

export interface Footnoted {
  text: string;
  /** The sources' old numbers in their new order: those that are cited as they are first used, then the rest. */
  order: number[];
  sentences: CheckedSentence[];
  /** Where a place in the old text is in the new. */
  moved(place: number): number;
}

/** What a sentence's citations become. A wrong one is replaced where it stands, since the sentence may lean on it: "According to [2]". */
function corrected({ end, citations, rowCites = [], check }: CheckedStatement): Citation[] {
  const wanted = [...new Set(check.cites.map((source) => source + 1))];
  if (!wanted.length) return citations;
  const cited = [...citations.flatMap(({ numbers }) => numbers), ...rowCites];
  let missing = wanted.filter((number) => !cited.includes(number));
  if (!citations.length) return missing.length ? [{ start: end, end, numbers: missing }] : [];
  return citations.map((citation, at) => {
    const kept = citation.numbers.filter((number) => wanted.includes(number));
    const isLast = at === citations.length - 1;
    const numbers = kept.length && !isLast ? kept : [...kept, ...missing];
    if (numbers !== kept) missing = [];
    const standsAlone = citations[at - 1]?.end !== citation.start && citations[at + 1]?.start !== citation.end;
    return { ...citation, numbers: numbers.length || !standsAlone ? numbers : wanted.slice(0, 1) };
  });
}

/** Gives checked sentences the citations that they should have, and numbers all from 1. It changes nothing else. */
export function withFootnotes(
  text: string,
  { statements, citations }: { statements: CheckedStatement[]; citations: Citation[] },
  sources: number,
): Footnoted {
  const inStatements = new Set(statements.flatMap((each) => each.citations));
  const all = [...citations.filter((each) => !inStatements.has(each)), ...statements.flatMap(corrected)].sort(
    (a, b) => a.start - b.start,
  );
  // Citations that touch are written as one.
  const runs: Citation[] = [];
  for (const citation of all) {
    const last = runs.at(-1);
    if (last?.end === citation.start)
      Object.assign(last, { end: citation.end, numbers: [...new Set([...last.numbers, ...citation.numbers])] });
    else runs.push({ ...citation });
  }
  const everyNumber = Array.from({ length: sources }, (_, at) => at + 1);
  const order = [...new Set([...runs.flatMap(({ numbers }) => numbers), ...everyNumber])];
  const renumbered = (number: number): number => order.indexOf(number) + 1;
  const edits = runs.map((run): Edit => {
    const numbers = [...new Set(run.numbers.map(renumbered))].sort((a, b) => a - b);
    return numbers.length ? { ...run, text: formOf(text, { ...run, numbers }) } : removalOf(text, run);
  });
  const moved = moverFor(edits);
  const sentences = statements.map(({ start, end, check: { verdict, reason, grounds, figures } }) => ({
    start: moved(start),
    end: moved(end),
    verdict,
    reason,
    grounds: grounds?.map((ground) => ({ ...ground, source: renumbered(ground.source + 1) - 1 })),
    derived: figures.results.length > 0 || undefined,
  }));
  return { text: applyEdits(text, edits), order, sentences, moved };
}
