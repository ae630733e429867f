import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Canvas } from "@napi-rs/canvas";
import type { Line as OcrLine, Page, Word, Worker } from "tesseract.js";
import type { Box } from "@/lib/documents/layout/lines";
import { IDEOGRAPHIC, RIGHT_TO_LEFT, readsRightToLeft } from "@/lib/documents/layout/scripts";
import type { DetectedScript, RecognisedLine, RecognisedPage, Recognition } from "@/lib/documents/reading/protocol";

/** Tesseract's single steps. They run in the reader's process. `ScanReader` chooses them, and judges what they give. */

/** Draws the page: so many pixels along its longer side, and turned clockwise by so many degrees. */
export type Drawing = (longSide: number, turn: number) => Promise<Canvas>;

/** About 200 dots an inch on A4. */
const LONG_SIDE_PIXELS = 2_300;
/** A script is told by the shapes of single letters, which needs more dots than reading does. */
const DETECTION_ZOOM = 1.5;
const PARAMETERS = { user_defined_dpi: "200", debug_file: "/dev/null" };
/** Tesseract's margins over its second guess. Those between Chinese, Japanese and Korean are always small. */
const LEAST_MARGIN = { script: 2, eastAsianScript: 0.1, turn: 2 };
/** On a right-to-left page, lines below this confidence are read again, up to so many, with a margin in pixels. */
const REREAD = { below: 80, most: 20, margin: 6 };
const EAST_ASIAN = ["Han", "Japanese", "Hiragana", "Katakana", "Korean", "Hangul"];
/** Tesseract makes a word of every syllable or two, and only the line's text has the true spaces. */
const SPLIT_IN_SYLLABLES = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

let recogniser: { worker: Promise<Worker>; codes?: string } | undefined;
let detector: Promise<Worker> | undefined;

/** The data for English, and for finding a script, comes with Footnote. That in `folder` is looked for first. Tesseract.js fetches nothing. */
async function startWorker(code: "eng" | "osd", folder?: string): Promise<Worker> {
  const { createWorker, OEM } = await import("tesseract.js");
  const bundled = dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${code}/package.json`));
  return new Promise((resolve, reject) => {
    createWorker(code, code === "osd" ? OEM.TESSERACT_ONLY : OEM.LSTM_ONLY, {
      langPath: join(bundled, "4.0.0_best_int"),
      cachePath: folder,
      cacheMethod: folder ? "readOnly" : "none",
      errorHandler: reject,
    }).then(resolve, reject);
  });
}

async function recogniserFor(codes: string, folder: string, asOneBlock: boolean): Promise<Worker> {
  recogniser ??= { worker: startWorker("eng", folder), codes: "eng" };
  const worker = await recogniser.worker;
  if (recogniser.codes !== codes) {
    recogniser.codes = undefined;
    await worker.reinitialize(codes);
    recogniser.codes = codes;
  }
  const { PSM } = await import("tesseract.js");
  await worker.setParameters({
    ...PARAMETERS,
    tessedit_pageseg_mode: asOneBlock ? PSM.SINGLE_BLOCK : PSM.AUTO,
    preserve_interword_spaces: "1",
    // A line of Arabic letters has so many dots that it would be thrown away as noise.
    textord_noise_rejrows: /^(ara|fas|urd)/.test(codes) ? "0" : "1",
    // Korean would be taken for vertical writing. Japanese that is vertical must be, or it is read across its columns.
    textord_tabfind_vertical_text: codes.startsWith("kor") ? "0" : "1",
  });
  return worker;
}

function separator(before: Word, word: Word, isSpaced: boolean, size: number): string {
  const gap = Math.max(word.bbox.x0 - before.bbox.x1, before.bbox.x0 - word.bbox.x1);
  const sides = [before.text.at(-1) ?? "", word.text[0] ?? ""];
  // Where the direction changes, words that follow each other are not neighbours on the page.
  const isCell = gap > size * 1.5 && RIGHT_TO_LEFT.test(before.text) === RIGHT_TO_LEFT.test(word.text);
  if (isCell) return "\t";
  if (sides.every((side) => IDEOGRAPHIC.test(side))) return "";
  return isSpaced || !SPLIT_IN_SYLLABLES.test(before.text + word.text) ? " " : "";
}

/** Tesseract gives the words in reading order, in right-to-left lines too. */
function toLine({ words, bbox, rowAttributes, text: spaced }: OcrLine): RecognisedLine {
  const size = rowAttributes.rowHeight || bbox.y1 - bbox.y0;
  const sum = (of: (word: Word) => number): number => words.reduce((total, word) => total + of(word), 0);
  let [text, at] = ["", 0];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1];
    const start = Math.max(at, spaced.indexOf(word.text, at));
    text += (before ? separator(before, word, start > at, size) : "") + word.text;
    at = start + word.text.length;
  }
  return {
    text: text.replace(/\p{Bidi_Control}/gu, "").trim(),
    box: [bbox.x0, bbox.y0, bbox.x1, bbox.y1],
    size,
    start: bbox.x0,
    end: bbox.x1,
    baseline: -bbox.y1,
    rightToLeft: readsRightToLeft(text),
    // Tesseract's own figure for a line falls to nothing for one bad word.
    confidence: sum((word) => word.confidence * word.text.length) / (sum((word) => word.text.length) || 1),
  };
}

const linesIn = ({ blocks }: Page): RecognisedLine[] =>
  (blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines.map(toLine)));

/** Tesseract often misjudges the height of an Arabic line, and reads it well when it is cut out and taken as it is. */
async function readAlone(worker: Worker, canvas: Canvas, line: RecognisedLine): Promise<RecognisedLine> {
  const [{ createCanvas }, { PSM }] = await Promise.all([import("@napi-rs/canvas"), import("tesseract.js")]);
  const [left, top, right, bottom] = line.box;
  const strip = createCanvas(right - left + 2 * REREAD.margin, bottom - top + 2 * REREAD.margin);
  strip.getContext("2d").drawImage(canvas, REREAD.margin - left, REREAD.margin - top);
  await worker.setParameters({ tessedit_pageseg_mode: PSM.RAW_LINE });
  const { data } = await worker.recognize(strip.toBuffer("image/jpeg", 92), {}, { blocks: true, text: false });
  const [alone] = linesIn(data);
  if (!alone || alone.confidence < REREAD.below) return line;
  return { ...line, text: alone.text, confidence: alone.confidence, rightToLeft: alone.rightToLeft };
}

export async function recognise(
  draw: Drawing,
  { turn, codes, folder, asOneBlock }: Recognition,
): Promise<RecognisedPage> {
  const canvas = await draw(LONG_SIDE_PIXELS, turn);
  const worker = await recogniserFor(codes.join("+"), folder, asOneBlock);
  const { data } = await worker.recognize(canvas.toBuffer("image/jpeg", 92), {}, { blocks: true, text: false });
  const lines = linesIn(data);
  if (lines.some(({ rightToLeft, confidence }) => rightToLeft && confidence >= REREAD.below)) {
    const doubtful = [...lines.entries()].filter(([, { confidence }]) => confidence < REREAD.below);
    for (const [at, line] of doubtful.slice(0, REREAD.most)) lines[at] = await readAlone(worker, canvas, line);
  }
  return { lines, width: canvas.width, height: canvas.height };
}

/** The script and the way up of what is on a page outside the `known` boxes, which are in pixels. */
export async function detectScript(draw: Drawing, known: Box[]): Promise<DetectedScript | undefined> {
  const canvas = await draw(LONG_SIDE_PIXELS * DETECTION_ZOOM, 0);
  const ink = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" });
  ink.setTransform(DETECTION_ZOOM, 0, 0, DETECTION_ZOOM, 0, 0);
  for (const [left, top, right, bottom] of known) ink.fillRect(left - 2, top - 2, right - left + 4, bottom - top + 4);
  detector ??= startWorker("osd");
  const worker = await detector;
  await worker.setParameters({
    ...PARAMETERS,
    user_defined_dpi: String(200 * DETECTION_ZOOM),
    min_characters_to_try: "10",
  });
  const { data } = await worker.detect(canvas.toBuffer("image/jpeg", 92));
  if (!data.script) return undefined;
  const least = EAST_ASIAN.includes(data.script) ? LEAST_MARGIN.eastAsianScript : LEAST_MARGIN.script;
  if ((data.script_confidence ?? 0) < least) return undefined;
  const isTurnSure = (data.orientation_confidence ?? 0) >= LEAST_MARGIN.turn;
  return { script: data.script, turn: data.orientation_degrees ?? 0, isTurnSure };
}
