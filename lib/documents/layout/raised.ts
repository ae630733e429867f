/** Exponents and footnote marks, which would otherwise change the number or the word in front of them. */
import { gapBetween, type Piece } from "./lines";

const [PLAIN, RAISED] = ["0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻"];
const LOWERED = "₀₁₂₃₄₅₆₇₈₉";
/** Endings that are raised by custom, as in 1st, 2e and Mme, and mean the same on the line. */
const ORDINAL = /\d(st|nd|rd|th|er?|re|ème|nde?|[oº]|ª)$|^(M(me|lle|r)s?|[DS]r|St|[Nn]o|[IVX]+e)$|(TM|SM|MD|MC)$/;

function written(raised: string, before: string): string {
  const isExponent = /\p{L}|\d\.\d|\d\/\d/u.test(raised) && before !== "" && !/^\(\p{L}\)/u.test(raised);
  if (!isExponent) return raised.replace(/\d|[+−–-](?=\s?\d)/g, (sign) => RAISED.charAt(PLAIN.indexOf(sign)));
  if (ORDINAL.test((before.split(" ").at(-1) ?? "") + raised)) return raised;
  return /^[\p{L}\d]+$|^\(.*\)$/u.test(raised) ? `^${raised}` : `^(${raised})`;
}

function isRaised(piece: Piece, base: Piece): boolean {
  // Beside upright letters in a column, Latin words lie on their side, and have a baseline of their own.
  if (piece.vertical || base.vertical) return false;
  const rise = (piece.baseline - base.baseline) / base.size;
  return piece.size < base.size * 0.87
    ? rise > 0.15
    : rise > 0.28 && piece.size <= base.size && piece.text.length <= 3 && Math.abs(gapBetween(base, piece)) < 0.1;
}

/** A line's pieces, with each raised stretch as one piece that says so: 10⁻⁶, 2^n, e^(x+1). */
export function withRaisedMarked(pieces: Piece[], main: Piece): Piece[] {
  const result: Piece[] = [];
  let base: Piece | undefined;
  for (let at = 0; at < pieces.length; ) {
    const piece = pieces[at] as Piece;
    const isBeside = base !== undefined && gapBetween(pieces[at - 1] as Piece, piece) < 0.5;
    const ground = base && isBeside ? base : main;
    let to = at;
    while (pieces[to] && isRaised(pieces[to] as Piece, ground)) {
      if (to > at && gapBetween(pieces[to - 1] as Piece, pieces[to] as Piece) > 0.6) break;
      to++;
    }
    const stretch = pieces.slice(at, to);
    const text = stretch.map((each) => each.text).join("");
    if (stretch.length) {
      // A letter that is tucked into the one before, as in the LaTeX logo, is no exponent.
      const follows = isBeside && !text.startsWith(" ") && gapBetween(ground, piece) > -0.15;
      const before = follows && text.length <= 12 ? (base?.text ?? "") : "";
      const marked = written(text, before);
      result.push(...stretch.map((each, index) => ({ ...each, text: index ? "" : marked })));
    } else if (isBeside && piece.size < ground.size * 0.87 && piece.baseline < ground.baseline - ground.size * 0.08) {
      const followsDigit = /\d$/.test(ground.text) && /^\d+$/.test(piece.text);
      result.push(
        followsDigit ? { ...piece, text: piece.text.replace(/\d/g, (digit) => LOWERED.charAt(Number(digit))) } : piece,
      );
    } else {
      result.push(piece);
      base = piece;
    }
    at = Math.max(to, at + 1);
  }
  return result;
}
