import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PDFDocument, StandardFonts } from "pdf-lib";

/** Things to work on, the same in every run. */

const THINGS = "kettle ferry invoice garden piano harbour lantern bicycle orchard ledger".split(" ");
const PLACES = "Bergen Porto Leeds Kyoto Quito Accra Perth Tartu Cusco Ghent".split(" ");

export const fact = (n: number): string =>
  `The ${THINGS[n % 10]} numbered ${n} is kept in ${PLACES[Math.floor(n / 10) % 10]}, on shelf ${n * 7}.`;

export const questionAbout = (n: number): string => `Where is the ${THINGS[n % 10]} numbered ${n} kept?`;

/** Each page has `facts` of its own. */
export async function madeUpPdf(pages: number, first = 0, facts = 40): Promise<Uint8Array<ArrayBuffer>> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (let page = 0; page < pages; page++) {
    const lines = Array.from({ length: facts }, (_, line) => fact(first + page * facts + line));
    pdf.addPage([595, 842]).drawText(lines.join("\n"), { x: 60, y: 780, size: 11, lineHeight: 16, font });
  }
  return new Uint8Array(await pdf.save());
}

/** 300 pages: of a folder's PDFs of at least 100 pages, in the order of their names, or made up if there is no folder. */
export async function threeHundredPages(folder: string | undefined): Promise<Uint8Array<ArrayBuffer>> {
  if (!folder) return madeUpPdf(300);
  const pdf = await PDFDocument.create();
  for (const name of readdirSync(join(folder, "pdfs")).sort()) {
    const source = await PDFDocument.load(readFileSync(join(folder, "pdfs", name))).catch(() => undefined);
    if (!source || source.getPageCount() < 100) continue;
    for (const page of await pdf.copyPages(source, source.getPageIndices().slice(0, 300 - pdf.getPageCount())))
      pdf.addPage(page);
    if (pdf.getPageCount() === 300) return new Uint8Array(await pdf.save());
  }
  throw new Error(`The long PDFs in ${folder} do not come to 300 pages.`);
}
