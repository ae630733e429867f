/** Numbers that count the lines in a margin, as in a manuscript, a bill or a court's paper. */
import { type Piece, shareOf, split } from "./lines";
import { cellsOf, rowsOf, toLine } from "./pieces";

const NUMBER = /^ ?\d{1,5}$/;
/** A court's paper numbers so many lines on every page, whether they have text or not. */
const FULL_PAGE = 20;

const stepBetween = (a: Piece, b: Piece): number => Number(b.text) - Number(a.text);

/** Numbers that stand one under the other, and rise by the same step. */
function seriesIn(pieces: Piece[]): Piece[][] {
  const numbers = pieces.filter(({ text }) => NUMBER.test(text)).sort((a, b) => a.end - b.end);
  return split(numbers, (a, b) => b.start > a.end || a.angle !== b.angle).flatMap((column) => {
    column.sort((a, b) => b.baseline - a.baseline);
    const steps = [1, 5, 10].map((step) => split(column, (a, b) => stepBetween(a, b) !== step));
    return steps.reduce((a, b) => (b.length < a.length ? b : a)).filter((series) => series.length >= 2);
  });
}

function countsLines(series: Piece[], pieces: Piece[]): boolean {
  const [first, second, last] = [series[0], series[1], series.at(-1)] as [Piece, Piece, Piece];
  const step = stepBetween(first, second);
  if (series.length < 3 && step === 1) return false;
  const own = new Set(series);
  const beside = pieces.filter(
    (piece) =>
      !own.has(piece) &&
      piece.baseline < first.baseline + first.size * 0.7 &&
      piece.baseline > last.baseline - first.size * 0.7,
  );
  const [left, right] = [Math.min(...series.map(({ start }) => start)), Math.max(...series.map(({ end }) => end))];
  const words = beside.filter(({ text, angle }) => angle === first.angle && !NUMBER.test(text));
  const isClear = (piece: Piece): boolean =>
    piece.start > right + first.size * 0.4 || piece.end < left - first.size * 0.4;
  if (!words.every(isClear)) return false;
  const sides = [words.filter(({ start }) => start > right), words.filter(({ end }) => end < left)].filter(
    (side) => side.length,
  );

  // The page numbers of a table of contents stand to the right too.
  if (series.length < 4 && words.some(({ end }) => end < left)) return false;

  const drops = series.slice(1).map((number, at) => (series[at] as Piece).baseline - number.baseline);
  const isEven = Math.max(...drops) < Math.min(...drops) * 1.15;
  return (
    sides.length > 0 &&
    sides.every((side) => {
      const rows = rowsOf(side);
      const lines = rows.map(toLine);
      // In a list or a table, each numbered line starts afresh. Here, sentences run on from one to the next.
      const runsOn = lines.map(({ text }, at) => {
        const before = lines[at - 1]?.text ?? "";
        return (
          before.length > 30 &&
          /[\p{L}\p{M},-]$/u.test(before) &&
          !before.includes("\t") &&
          /^[\p{Ll}\p{Lo}]/u.test(text)
        );
      });
      const share = shareOf(runsOn.slice(1), Boolean);
      if (step > 1) {
        const counted = (series.length - 1) * step + 1;
        return share >= 0.3 && Math.abs(lines.length - counted) <= counted * 0.25 && Number(first.text) % step === 0;
      }
      const numbered = lines.map(({ baseline, size }) =>
        series.some((number) => Math.abs(number.baseline - baseline) < size * 0.5),
      );
      const isFullPage = series.length >= FULL_PAGE && isEven && shareOf(rows, (row) => cellsOf(row).length > 2) < 0.3;
      if (
        isFullPage &&
        (share >= 0.15 ||
          shareOf(
            series,
            (number) => !side.some(({ baseline }) => Math.abs(baseline - number.baseline) < number.size * 0.5),
          ) > 0.2)
      )
        return true;
      // The lines that carry on a list's item have no number.
      const endsSentence = lines.some(({ text }) => /[.!?。]( |$)/.test(text));
      return endsSentence && shareOf(runsOn.slice(1), (runs, at) => runs && numbered[at + 1]) >= 0.3;
    })
  );
}

export function withoutLineNumbers(pieces: Piece[]): Piece[] {
  const numbers = new Set(
    seriesIn(pieces)
      .filter((series) => countsLines(series, pieces))
      .flat(),
  );
  return numbers.size ? pieces.filter((piece) => !numbers.has(piece)) : pieces;
}
