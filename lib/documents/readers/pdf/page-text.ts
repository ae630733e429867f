import { OPS, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { EMPTY_PAGE, layOut, type PageLayout } from "@/lib/documents/layout/layout";
import { type Box, linesOf, type TextRun } from "@/lib/documents/layout/lines";
import { isMismapped } from "@/lib/documents/layout/scripts";
import { withFormValues } from "./forms";
import { glyphRuns, needsGlyphs } from "./glyph-runs";

/** A scan often carries a little real text: a page number, or the scanner's stamp. */
const STAMP_LETTERS = 60;
const PICTURES = [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject];

export async function readText(page: PDFPageProxy): Promise<{ layout: PageLayout; needsOcr: boolean }> {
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
