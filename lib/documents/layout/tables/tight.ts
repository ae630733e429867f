import { type Piece, shareOf, split } from "../lines";

/** How many rows up and down are looked at, and how nearly two edges must agree, in points. */
const REACH = 3;
const SLACK = 0.2;

const bareGapsIn = (row: Piece[]): number => row.filter(({ afterBareGap }) => afterBareGap).length;

function isTable(rows: Piece[][]): boolean {
  if (rows.length < 3 || shareOf(rows, (row) => bareGapsIn(row) > 1) < 0.6) return false;
  const linedUp = rows.flatMap((row, at) => {
    const near = [...rows.slice(Math.max(0, at - REACH), at), ...rows.slice(at + 1, at + 1 + REACH)].flat();
    return row.map(({ start, end }) =>
      near.some((other) => Math.abs(other.start - start) < SLACK || Math.abs(other.end - end) < SLACK),
    );
  });
  return shareOf(linedUp, Boolean) >= 0.7;
}

/**
 * A spreadsheet's cells may be no further apart than words are. Such gaps have no space drawn in them, row after row,
 * and what is between them lines up. This marks the pieces that follow those gaps.
 */
export function withTightCells(rows: Piece[][]): Piece[][] {
  const marked = (piece: Piece): Piece => ({
    ...piece,
    opensCell: piece.afterBareGap && /[\p{L}\p{N}]/u.test(piece.text),
  });
  return split(rows, (a, b) => !bareGapsIn(a) || !bareGapsIn(b)).flatMap((block) =>
    isTable(block) ? block.map((row) => row.map(marked)) : block,
  );
}
