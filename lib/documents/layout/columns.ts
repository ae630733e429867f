import { CELL_GAP, gapBetween, type Piece } from "./lines";

/** The two halves of a row, if both read as lines of running text. */
function halves(row: Piece[]): [Piece[], Piece[]] | undefined {
  const cuts = row.flatMap((piece, index) =>
    index && gapBetween(row[index - 1] as Piece, piece) > CELL_GAP ? [index] : [],
  );
  if (cuts.length !== 1) return undefined;
  const parts: [Piece[], Piece[]] = [row.slice(0, cuts[0]), row.slice(cuts[0])];
  return parts.every((part) => part.some(({ text }) => /\p{L}/u.test(text))) ? parts : undefined;
}

/** Most PDFs draw one column after the other. Some draw straight across both, and those rows are taken apart here. */
export function untangleColumns(rows: Piece[][]): Piece[][] {
  const result: Piece[][] = [];
  for (let at = 0; at < rows.length; ) {
    const block: [Piece[], Piece[]][] = [];
    for (let pair = halves(rows[at] ?? []); pair; pair = halves(rows[at + block.length] ?? [])) {
      if (Math.abs((pair[1][0]?.start ?? 0) - ((block[0] ?? pair)[1][0]?.start ?? 0)) > 20) break;
      block.push(pair);
    }
    // In a table each cell starts afresh. In columns of prose, most lines carry on from the one above.
    const flows = (side: 0 | 1): boolean =>
      block.filter((pair) =>
        /^\p{Ll}.{20}/u.test(
          pair[side]
            .map(({ text }) => text)
            .join(" ")
            .trim(),
        ),
      ).length >
      block.length / 2;
    const length = Math.max(1, block.length);
    result.push(
      ...(block.length >= 4 && flows(0) && flows(1)
        ? [...block.map(([left]) => left), ...block.map(([, right]) => right)]
        : rows.slice(at, at + length)),
    );
    at += length;
  }
  return result;
}
