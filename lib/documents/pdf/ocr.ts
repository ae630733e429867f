import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Canvas } from "@napi-rs/canvas";
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Line as OcrLine, Worker } from "tesseract.js";
import { layOut, type PageLayout } from "./layout";
import type { Box, Line } from "./lines";

/** About 200 dots an inch on A4. */
const LONG_SIDE_PIXELS = 2_300;
/** Below this, Tesseract is reading letters into a picture. */
const LEAST_CONFIDENCE = 55;

let engine: Promise<Worker> | undefined;

/** The language data comes with the package, so OCR needs no set-up and no network. */
async function startEngine(): Promise<Worker> {
  const { createWorker, OEM, PSM } = await import("tesseract.js");
  const data = dirname(createRequire(import.meta.url).resolve("@tesseract.js-data/eng/package.json"));
  const worker = await createWorker("eng", OEM.LSTM_ONLY, {
    langPath: join(data, "4.0.0_best_int"),
    cacheMethod: "none",
  });
  await worker.setParameters({ tessedit_pageseg_mode: PSM.AUTO, user_defined_dpi: "200", debug_file: "/dev/null" });
  return worker;
}

async function render(page: PDFPageProxy, turn: number): Promise<Canvas> {
  const { createCanvas } = await import("@napi-rs/canvas");
  const natural = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({
    scale: LONG_SIDE_PIXELS / Math.max(natural.width, natural.height),
    rotation: (page.rotate + turn) % 360,
  });
  const canvas = createCanvas(Math.ceil(viewport.width), Math.ceil(viewport.height));
  await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport }).promise;
  return canvas;
}

function toLine({ words, bbox, rowAttributes }: OcrLine): Line {
  const size = rowAttributes.rowHeight || bbox.y1 - bbox.y0;
  const text = words
    .map(
      (word, index) =>
        (index ? (word.bbox.x0 - (words[index - 1]?.bbox.x1 ?? 0) > size * 1.5 ? "\t" : " ") : "") + word.text,
    )
    .join("");
  return { text, box: [bbox.x0, bbox.y0, bbox.x1, bbox.y1], size, start: bbox.x0, end: bbox.x1, baseline: -bbox.y1 };
}

/** Undoes a quarter turn clockwise. */
const turnBack = ([left, top, right, bottom]: Box): Box => [top, 1000 - right, bottom, 1000 - left];

async function recogniseTurned(
  page: PDFPageProxy,
  turn: number,
): Promise<{ layout: PageLayout; sure: number; unsure: number }> {
  const canvas = await render(page, turn);
  engine ??= startEngine();
  const { data } = await (await engine).recognize(canvas.toBuffer("image/jpeg", 92), {}, { blocks: true, text: false });
  const lines = (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines));
  const sure = lines.filter(({ confidence, text }) => confidence >= LEAST_CONFIDENCE && /[\p{L}\p{N}]{3}/u.test(text));
  const place = (pixels: Box): Box => {
    let box = pixels.map((value, index) =>
      Math.round((1000 * value) / (index % 2 ? canvas.height : canvas.width)),
    ) as Box;
    for (let left = turn; left > 0; left -= 90) box = turnBack(box);
    return box;
  };
  // Tesseract reads some sideways text by itself, and then reports boxes that are taller than they are wide.
  const upright = sure.filter(({ bbox }) => bbox.x1 - bbox.x0 > bbox.y1 - bbox.y0);
  const letters = (some: OcrLine[]): number => some.reduce((total, { text }) => total + text.trim().length, 0);
  return {
    layout: layOut(upright.map(toLine), place),
    sure: letters(upright),
    unsure: letters(lines) - letters(upright),
  };
}

/** Reads a page from its picture. A page that looks like text and reads as nonsense is tried sideways and upside down. */
export async function recognise(page: PDFPageProxy): Promise<PageLayout | undefined> {
  for (const turn of [0, 90, 270, 180]) {
    const { layout, sure, unsure } = await recogniseTurned(page, turn);
    if (sure >= 8 && sure > unsure) return layout;
    if (unsure < 30) break;
  }
  return undefined;
}
