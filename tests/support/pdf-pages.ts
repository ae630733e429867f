import { Readable } from "node:stream";
import { type PDFDocument, type PDFFont, type PDFPage, type PDFPageDrawTextOptions, StandardFonts } from "pdf-lib";
import { afterAll } from "vitest";
import type { PartLayout } from "@/lib/documents/blocks";
import { ReaderProcess } from "@/lib/documents/reading/reader-process";
import { drawPdf } from "./hard-pdfs";

export type ReadPage = PartLayout & { needsOcr?: boolean };

let reader: ReaderProcess | undefined;

/** Call once in a test file. pdf.js is changed as it loads, which only the reader's own process can do. */
export function stopReaderAfterwards(): void {
  afterAll(() => {
    reader?.close();
    reader = undefined;
  });
}

/** Every page of a PDF, or of a file that holds one, as its reader gives it. */
export async function readPages(bytes: Buffer | Promise<Buffer>, name = "a.pdf"): Promise<ReadPage[]> {
  reader ??= new ReaderProcess();
  const opened = await reader.open(Readable.from([await bytes]), { name });
  const pages: ReadPage[] = [];
  for (let number = 1; "pages" in opened && number <= opened.pages; number++) {
    const { layout, needsOcr } = await reader.page(number);
    pages.push({ ...layout, needsOcr });
  }
  return pages;
}

export interface Pen {
  pdf: PDFDocument;
  page: PDFPage;
  mono: PDFFont;
  /** In Helvetica of 10 points. Gives where the text ends. */
  write(text: string, x: number, y: number, options?: PDFPageDrawTextOptions): number;
  widthOf(text: string): number;
  rule(x0: number, y0: number, x1: number, y1: number): void;
  annotate(entries: Parameters<PDFDocument["context"]["obj"]>[0] & object): void;
}

/** Draws one page of 1,000 by 1,000 points, so that a placement's thousandths are points too, and reads it. */
export async function readDrawn(draw: (pen: Pen) => unknown): Promise<ReadPage> {
  const [read] = await readPages(
    drawPdf(async (pdf: PDFDocument) => {
      const page = pdf.addPage([1000, 1000]);
      const [usual, mono] = [await pdf.embedFont(StandardFonts.Helvetica), await pdf.embedFont(StandardFonts.Courier)];
      await draw({
        pdf,
        page,
        mono,
        write(text, x, y, { font = usual, size = 10, ...options } = {}) {
          page.drawText(text, { x, y, font, size, ...options });
          return [...text].reduce((end, letter) => end + font.widthOfTextAtSize(letter, size), x);
        },
        widthOf: (text) => [...text].reduce((width, letter) => width + usual.widthOfTextAtSize(letter, 10), 0),
        rule: (x0, y0, x1, y1) => page.drawLine({ start: { x: x0, y: y0 }, end: { x: x1, y: y1 }, thickness: 0.6 }),
        annotate: (entries) => page.node.addAnnot(pdf.context.register(pdf.context.obj({ Type: "Annot", ...entries }))),
      });
    }),
  );
  return read as ReadPage;
}

/** Where the first occurrence of some words starts on such a page: from the left, and from the bottom. */
export function placeOf({ text, placements }: ReadPage, words: string): [x: number, y: number] | undefined {
  const found = placements.find(([from]) => from === text.indexOf(words));
  return found && [found[2], 1000 - found[5]];
}
