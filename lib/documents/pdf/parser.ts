import { createRequire } from "node:module";
import { dirname } from "node:path";
import { getDocument, type PDFDocumentProxy, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import { pageText } from "./page-text";
import type { OpenResult, PageResult, ReaderRequest } from "./protocol";

const assets = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")).replaceAll("\\", "/");

/** The child's side: holds one PDF, and answers requests about it. */
export class PdfParser {
  private pieces: Uint8Array[] = [];
  private pdf: PDFDocumentProxy | undefined;

  async handle(request: ReaderRequest): Promise<OpenResult | PageResult | Record<string, never>> {
    if (request.type === "open") return this.open(request.password);
    if (request.type === "page") return { text: await this.read(request.page).catch(() => "") };
    this.pieces.push(request.bytes);
    return {};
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
      return { pages: this.pdf.numPages };
    } catch (error) {
      return { problem: error instanceof Error && error.name === "PasswordException" ? "password" : "damaged" };
    }
  }

  private async read(number: number): Promise<string> {
    if (!this.pdf) throw new Error("No PDF is open.");
    const page = await this.pdf.getPage(number);
    const { items } = await page.getTextContent();
    page.cleanup();
    return pageText(items.filter((item) => "str" in item));
  }
}
