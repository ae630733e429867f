import type { Actor } from "@/lib/db/client";
import { clip, oneLine, sentencesOf } from "@/lib/text";
import type { Span } from "@/lib/turn/evidence/sources";
import { type Classification, classify } from "./classifier";

/** What a message asks, apart from any text that was pasted with it. */
export interface Request {
  text: string;
  /** `figure` is how likely it is to be about what a chart or a picture shows. */
  classification: Classification & { figure: number };
  /** Where the pasted text lies in the message, if there is any. */
  pasted?: Span;
}

/** A message up to this long, on one line, is read as a whole. So is each line of a longer one. */
const SHORT = 240;
/** People say what they want at the start or the end, so only this many pieces at each are read. */
const PIECES_AT_EACH_END = 3;
/** Less than the first is no pasted text. More than the second is, whatever it looks like. */
const PASTE = { least: 60, surely: 600 };

interface Piece {
  text: string;
  span: Span;
}

function piecesOf(message: string): Piece[] {
  const texts = message
    .split(/(?<=\n)/)
    .flatMap((line) => (line.length > SHORT ? sentencesOf(line) : line))
    // "Fix the grammar: …"
    .flatMap((text, at) => (at === 0 ? (/^([^:]{3,200}: )(.{60,})$/s.exec(text)?.slice(1) ?? text) : text));
  let end = 0;
  return texts.flatMap((text): Piece[] => {
    end += text.length;
    return /[\p{L}\p{N}]/u.test(text) ? [{ text: clip(oneLine(text), 2 * SHORT), span: [end - text.length, end] }] : [];
  });
}

/** How likely a piece is to ask for something. Nobody asks in one very long sentence. */
const asking = ({ span, classification: { kinds } }: Piece & { classification: Classification }): number =>
  span[1] - span[0] > PASTE.surely ? 0 : 1 - kinds.text - kinds.statement - kinds.chat;

export async function readRequest(actor: Actor, message: string): Promise<Request> {
  const asWhole = async (): Promise<Request> => {
    const text = clip(oneLine(message), 2_000);
    return { text, classification: await classify(actor, text) };
  };
  const pieces = piecesOf(message);
  if (pieces.length < 2) return asWhole();

  const ends = pieces.filter((_, at) => at < PIECES_AT_EACH_END || at >= pieces.length - PIECES_AT_EACH_END);
  const read = await Promise.all(
    ends.map(async (piece) => ({ ...piece, classification: await classify(actor, piece.text) })),
  );
  // A request runs inwards from an end, so a question inside the pasted text is not taken for it.
  const leading = (list: typeof read): typeof read => {
    const stop = list.findIndex(({ classification: { kinds } }) => kinds.text >= 0.35);
    return list.slice(0, Math.min(stop < 0 ? list.length : stop, PIECES_AT_EACH_END));
  };
  const [head, tail] = [leading(read), leading(read.toReversed())];
  const outermost = [read[0], read.at(-1)].flatMap((piece) => piece ?? []);
  const [best] = [...head, ...tail, ...outermost].sort((a, b) => asking(b) - asking(a));
  const asks = read.filter(
    (piece) => (piece === best && asking(piece) >= 0.2) || ([...head, ...tail].includes(piece) && asking(piece) >= 0.6),
  );
  const rest = pieces.filter(({ span }) => !asks.some((piece) => piece.span === span));
  const length = rest.reduce((sum, { span }) => sum + span[1] - span[0], 0);
  const looksPasted = read.some((piece) => !asks.includes(piece) && piece.classification.kinds.text >= 0.35);
  if (length < (looksPasted ? PASTE.least : PASTE.surely)) return asWhole();

  const text = (asks.length ? asks : read.slice(0, 1)).map((piece) => piece.text).join(" ");
  return {
    text,
    classification: await classify(actor, text),
    pasted: [rest[0]?.span[0] ?? 0, rest.at(-1)?.span[1] ?? 0],
  };
}
