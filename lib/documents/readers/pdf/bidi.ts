/** From the order in which right-to-left text stands on the page to the order in which it was written. */
import bidiFactory from "bidi-js";
import type { Cluster } from "./clusters";

const bidi = bidiFactory();
const ARABIC_LETTER_MARK = "\u061c";

export interface OrderedCluster extends Cluster {
  /** Whether it stands in a stretch that runs from right to left. */
  reversed?: boolean;
}

/** One UTF-16 unit that takes the same direction as the cluster. */
function standIn({ text }: Cluster): string {
  const character = text.match(/\p{L}/gu)?.at(-1) ?? text.match(/\S/u)?.[0] ?? " ";
  return character.length === 1 ? character : /\p{L}/u.test(character) ? "a" : "*";
}

/** Unicode's bidirectional algorithm only reverses stretches, so running it on clusters as they stand, from the left, undoes it. */
export function inWrittenOrder(fromLeft: Cluster[], rightToLeft: boolean): OrderedCluster[] {
  const shown = fromLeft.map(standIn).join("");
  // Numbers after Arabic letters are ordered differently, and those at the left end have no letter before them here.
  const lead = rightToLeft && /\p{sc=Arabic}/u.test(shown) ? ARABIC_LETTER_MARK : "";
  const levels = bidi.getEmbeddingLevels(lead + shown, rightToLeft ? "rtl" : "ltr");
  return bidi.getReorderedIndices(lead + shown, levels).flatMap((index) => {
    const cluster = fromLeft[index - lead.length];
    return cluster ? { ...cluster, reversed: (levels.levels[index] ?? 0) % 2 === 1 } : [];
  });
}

/**
 * In right-to-left text an opening bracket looks like a closing one. Some PDFs give the character and some the look,
 * so this turns a page's brackets round if most of them have their space on the wrong side.
 */
export function turnBrackets(stretches: OrderedCluster[][]): void {
  const brackets: OrderedCluster[] = [];
  let wrong = 0;
  for (const clusters of stretches) {
    const isSpace = (index: number): number => Number(/^[\s.,،]*$/.test(clusters[index]?.text ?? ""));
    for (const [index, cluster] of clusters.entries()) {
      if (!cluster.reversed || cluster.text.length > 1 || !bidi.getMirroredCharacter(cluster.text)) continue;
      brackets.push(cluster);
      const opens = Number(/[\p{Ps}«]/u.test(cluster.text)) - Number(/[\p{Pe}»]/u.test(cluster.text));
      wrong += opens * (isSpace(index + 1) - isSpace(index - 1));
    }
  }
  if (wrong > 0) for (const bracket of brackets) bracket.text = bidi.getMirroredCharacter(bracket.text) ?? bracket.text;
}
