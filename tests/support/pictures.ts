import { createCanvas } from "@napi-rs/canvas";
import { rgb, StandardFonts } from "pdf-lib";
import { drawPdf } from "./hard-pdfs";

/** A picture of some lines of text, 700 by 400, the first at a tenth of its height. With no lines it has only a disc. */
export function pictureOf(lines, { type = "image/png", paper = "#fff", ink = "#111" } = {}) {
  const canvas = createCanvas(700, 400);
  const context = canvas.getContext("2d");
  if (paper) Object.assign(context, { fillStyle: paper }).fillRect(0, 0, 700, 400);
  Object.assign(context, { fillStyle: ink, font: "22px Scan" });
  for (const [at, line] of lines.entries()) context.fillText(line, 30, 56 + at * 120);
  if (!lines.length) context.arc(350, 200, 120, 0, 7);
  context.fill();
  return canvas.toBuffer(type);
}

/** Three pages about a bakery, of which the second has a chart whose bars have no numbers. */
export const reportWithChart = () =>
  drawPdf(async (pdf) => {
    const font = await pdf.embedFont(StandardFonts.Helvetica);
    const texts = [
      "The bakery opened a second shop in March, and took on four apprentices during the summer.",
      "Figure 1. Loaves sold in each quarter of the year, in both of the bakery's shops together.",
      "The lease of the first shop runs until 2031, and its rent is reviewed every third year.",
    ];
    for (const text of texts) pdf.addPage().drawText(text, { x: 50, y: 760, size: 11, font });
    for (const [at, height] of [90, 150, 320, 120].entries())
      pdf.getPage(1).drawRectangle({ x: 90 + at * 110, y: 380, width: 70, height, color: rgb(0.2, 0.4, 0.7) });
  });
