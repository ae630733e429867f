import { createRequire } from "node:module";
import { dirname } from "node:path";
import type { Canvas } from "@napi-rs/canvas";
import { getDocument, type PDFDocumentProxy, type PDFPageProxy, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import { blocksOf } from "@/lib/documents/blocks";
import { NeedsPassword, type Part, type Reader } from "@/lib/documents/readers/reader";
import { clip } from "@/lib/text";
import { PageReader } from "./page-text";
import { loadRecordingWorker } from "./recording";
import { UNREAD_FORM, xfaBlocks } from "./xfa";

interface Info {
  Producer?: string;
  IsXFAPresent?: boolean;
  IsAcroFormPresent?: boolean;
}

const assets = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")).replaceAll("\\", "/");

await loadRecordingWorker();

async function draw(page: PDFPageProxy, longSide: number, turn: number): Promise<Canvas> {
  const { createCanvas } = await import("@napi-rs/canvas");
  const natural = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({
    scale: longSide / Math.max(natural.width, natural.height),
    rotation: (page.rotate + turn) % 360,
  });
  const canvas = createCanvas(Math.ceil(viewport.width), Math.ceil(viewport.height));
  await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport }).promise;
  return canvas;
}

function open(bytes: Buffer, password: string | undefined, enableXfa: boolean): Promise<PDFDocumentProxy> {
  return getDocument({
    data: new Uint8Array(bytes),
    password,
    // Without these, Japanese and other text in predefined encodings comes back empty, with no error.
    cMapUrl: `${assets}/cmaps/`,
    standardFontDataUrl: `${assets}/standard_fonts/`,
    wasmUrl: `${assets}/wasm/`,
    enableXfa,
    verbosity: VerbosityLevel.ERRORS,
  }).promise.catch((error: unknown) => {
    throw error instanceof Error && error.name === "PasswordException" ? new NeedsPassword() : error;
  });
}

export const readPdf: Reader = async (bytes, { password }) => {
  // A damaged XFA form does not spoil the pages.
  const pdf = await open(bytes, password, true).catch(() => open(bytes, password, false));
  const labels = await pdf.getPageLabels().catch(() => null);
  const layers = await pdf.getOptionalContentConfig().catch(() => null);
  const info: Info = (await pdf.getMetadata().catch(() => null))?.info ?? {};
  const reader = new PageReader((id) => layers?.getGroup(id)?.visible === false, String(info.Producer));
  // A form that pdf.js could not lay out. Its stand-in page must not be taken for all that the file says.
  const hasUnreadForm = info.IsXFAPresent && !info.IsAcroFormPresent && pdf.numPages === 1;

  async function withPage<Result>(number: number, work: (page: PDFPageProxy) => Promise<Result>): Promise<Result> {
    const page = await pdf.getPage(number);
    return work(page).finally(() => page.cleanup());
  }
  async function read(number: number): Promise<Part> {
    const printed = clip(labels?.[number - 1] ?? "", 20);
    const label = printed === String(number) ? undefined : printed;
    if (pdf.isPureXfa) return { blocks: await withPage(number, xfaBlocks) };
    // One damaged page does not spoil the others.
    const page = await withPage(number, (each) => reader.read(each)).catch(() => undefined);
    const blocks = [...(page ? blocksOf(page.layout) : []), ...(hasUnreadForm ? [UNREAD_FORM] : [])];
    return { label, blocks, needsOcr: page?.needsOcr ?? true };
  }
  return {
    parts: pdf.numPages,
    read,
    draw: (number, longSide, turn) => withPage(number, (page) => draw(page, longSide, turn)),
    close: () => pdf.loadingTask.destroy(),
  };
};
