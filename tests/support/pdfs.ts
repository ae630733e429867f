import { randomBytes } from "node:crypto";
import { PDFDocument, StandardFonts } from "pdf-lib";

/** A PDF with one page for each text. `padding` adds that many bytes of attachment. */
export async function makePdf(pages, { padding = 0 } = {}) {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const text of pages)
    pdf.addPage([595, 842]).drawText(text, { x: 60, y: 780, size: 11, lineHeight: 15, maxWidth: 470, font });
  if (padding) pdf.context.register(pdf.context.stream(randomBytes(padding)));
  return Buffer.from(await pdf.save());
}

export const KETTLE = [
  "Halden kettle: owner's manual\nThank you for choosing the Halden kettle. It holds 1.7 litres of water and switches itself off when the water boils.",
  "Descaling\nDescale the kettle every four weeks. Fill it with equal parts of white vinegar and water, leave it for one hour, then rinse it three times.",
  "Warranty\nThe warranty lasts three years from the date of purchase. It does not cover damage from limescale or from dropping the kettle.",
  "Fault codes\nFault code E47 means that the base is wet. Unplug the base and let it dry for a day before using it again.",
];

const TOPICS = [
  "harbour dredging",
  "staff rotas",
  "ferry timetables",
  "fuel storage",
  "lighthouse repairs",
  "customs forms",
  "winter moorings",
];

/** Pages of plausible prose that answer none of the tests' questions. */
export function filler(pages) {
  return Array.from({ length: pages }, (_, page) =>
    Array.from(
      { length: 14 },
      (_, line) =>
        `The committee reviewed ${TOPICS[(page + line) % 7]} at meeting ${page * 14 + line} and agreed to revisit ${TOPICS[(page * 3 + line * 2) % 7]} next quarter.`,
    ).join(" "),
  );
}

/** Too long to be sent whole to a model with the default window. The manual's pages come first. */
export const longManual = () => makePdf([...KETTLE, ...filler(16)]);
