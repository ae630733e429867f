import { createRequire } from "node:module";
import { dirname } from "node:path";
import {
  getDocument,
  OPS,
  type PDFDocumentProxy,
  type PDFPageProxy,
  VerbosityLevel,
} from "pdfjs-dist/legacy/build/pdf.mjs";
import { withFormValues } from "./forms";
import { loadWorkerWithGlyphs } from "./glyph-hook";
import { glyphRuns, needsGlyphs } from "./glyph-runs";
import { EMPTY_PAGE, layOut } from "./layout";
import { type Box, linesOf, type TextRun } from "./lines";
import { detectScript, recognise } from "./ocr";
import type { OpenResult, PageResult, ReaderReply, ReaderRequest } from "./protocol";
import { isMismapped } from "./scripts";

const assets = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")).replaceAll("\\", "/");
/** A scan often carries a little real text: a page number, or the scanner's stamp. */
const STAMP_LETTERS = 60;
const PICTURES = [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject];

await loadWorkerWithGlyphs();

async function readText(page: PDFPageProxy): Promise<PageResult> {
  const [{ items }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations()]);
  let runs: TextRun[] = items.filter((item) => "str" in item);
  if (needsGlyphs(runs)) runs = await glyphRuns(page);

  const viewport = page.getViewport({ scale: 1 });
  const place = ([left, bottom, right, top]: Box): Box => {
    const corners = [viewport.convertToViewportPoint(left, bottom), viewport.convertToViewportPoint(right, top)];
    const along = (axis: 0 | 1, size: number): number[] =>
      corners.map((corner) => Math.round((1000 * corner[axis]) / size) || 0);
    const [xs, ys] = [along(0, viewport.width), along(1, viewport.height)];
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  };
  const layout = layOut(withFormValues(linesOf(runs), annotations), place);

  const letters = layout.text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  // A font with no map to Unicode yields private or control characters, and its page reads better as a picture.
  const garbled =
    runs.reduce((total, { str }) => total + (str.match(/[\p{Co}\p{Cc}\ufffd]/gu)?.length ?? 0), 0) >
    Math.max(letters, 40);
  if (garbled) return { layout: EMPTY_PAGE, needsOcr: true };
  if (isMismapped(layout.text)) return { layout, needsOcr: true };
  if (letters >= STAMP_LETTERS) return { layout, needsOcr: false };
  const { fnArray } = await page.getOperatorList();
  const drawn = fnArray.filter((operator) => operator === OPS.constructPath).length > 50; // lettering turned into outlines
  return { layout, needsOcr: fnArray.some((operator) => PICTURES.includes(operator)) || (drawn && !letters) };
}

/** The child's side: holds one PDF, and answers requests about it. */
export class PdfParser {
  private pieces: Uint8Array[] = [];
  private pdf: PDFDocumentProxy | undefined;

  async handle(request: ReaderRequest): Promise<ReaderReply | null> {
    if (request.type === "open") return this.open(request.password);
    if (request.type === "clear") {
      await this.pdf?.loadingTask.destroy();
      [this.pdf, this.pieces] = [undefined, []];
      return null;
    }
    if (request.type === "piece") {
      this.pieces.push(request.bytes);
      return null;
    }
    const page = await this.pdf?.getPage(request.page).catch(() => undefined);
    try {
      if (page && request.type === "read") return await readText(page);
      if (page && request.type === "recognise") return await recognise(page, request);
      if (page && request.type === "detect") return { found: await detectScript(page, request.known) };
    } catch {
      // One damaged page does not spoil the others.
    } finally {
      page?.cleanup();
    }
    if (request.type === "read") return { layout: EMPTY_PAGE, needsOcr: true };
    return request.type === "recognise" ? { lines: [], width: 0, height: 0 } : {};
  }

  private async open(password: string | undefined): Promise<OpenResult> {
    const data = new Uint8Array(await new Blob(this.pieces.splice(0) as BlobPart[]).arrayBuffer());
    try {
      this.pdf = await getDocument({
        data,
        password,
        // Without these, Japanese and other text in predefined encodings comes back empty, with no error.
        cMapUrl: `${assets}/cmaps/`,
        standardFontDataUrl: `${assets}/standard_fonts/`,
        wasmUrl: `${assets}/wasm/`,
        verbosity: VerbosityLevel.ERRORS,
      }).promise;
      return { pages: this.pdf.numPages, labels: await this.pdf.getPageLabels().catch(() => null) };
    } catch (error) {
      return { problem: error instanceof Error && error.name === "PasswordException" ? "password" : "damaged" };
    }
  }
}
