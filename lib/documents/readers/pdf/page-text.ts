import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { Spellings } from "@/lib/documents/layout/hyphens";
import { layOut, type PageLayout } from "@/lib/documents/layout/layout";
import { type Box, usual } from "@/lib/documents/layout/lines";
import { linesOf } from "@/lib/documents/layout/page-lines";
import { rulesAlong } from "@/lib/documents/layout/rules";
import { isMismapped } from "@/lib/documents/layout/scripts";
import type { LastTable } from "@/lib/documents/layout/tables/aligned";
import { type Annotation, commentsIn, markLinks } from "./annotations";
import { clustersOf } from "./clusters";
import { unmappedFonts } from "./fonts";
import { isTypedIn, withFormValues } from "./forms";
import { type Divides, runsOf } from "./glyph-runs";
import { withAccentsJoined, withoutCopies } from "./overprints";
import { drawingOf } from "./recording";
import { ScanFinder } from "./scans";
import { markStruck } from "./struck";
import { withoutUnseen } from "./unseen";

/** Browsers and word processors. */
const SELDOM_HYPHENATES = /Skia\/PDF|Microsoft|LibreOffice|OpenOffice|Google Docs/;

/** Gives a function that turns a box in the page's own units into thousandths of the page as it is shown. */
function placer(page: PDFPageProxy): (box: Box) => Box {
  const { transform, width, height } = page.getViewport({ scale: 1 });
  const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = transform;
  const across = (x: number, y: number): number => Math.round((1000 * (a * x + c * y + e)) / width) || 0;
  const down = (x: number, y: number): number => Math.round((1000 * (b * x + d * y + f)) / height) || 0;
  return ([left, bottom, right, top]) => {
    const [xs, ys] = [
      [across(left, bottom), across(right, top)],
      [down(left, bottom), down(right, top)],
    ];
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  };
}

/** Reads the pages of one PDF as a person sees them. Earlier pages help with later ones. */
export class PageReader {
  private readonly spellings: Spellings;
  private readonly scans = new ScanFinder();
  private readonly lastTable: LastTable = {};

  constructor(
    private readonly isLayerOff: (id: string) => boolean,
    producer: string,
  ) {
    this.spellings = new Spellings(!SELDOM_HYPHENATES.test(producer));
  }

  async read(page: PDFPageProxy): Promise<{ layout: PageLayout; needsOcr: boolean }> {
    const view = page.view as Box;
    const drawing = await drawingOf(page, this.isLayerOff);
    const annotations: Annotation[] = await page.getAnnotations();

    this.spellings.mayHyphenate ||= drawing.items.some((item) => item.type === "begin" && item.actualText === "\u00ad");

    const seen = withoutCopies(withoutUnseen(clustersOf(drawing.items, view), drawing.shapes, view));
    const unmapped = unmappedFonts(seen);
    const clusters = withAccentsJoined(seen.filter(({ glyph }) => !unmapped.has(glyph.font)));
    markStruck(clusters, drawing.rules, annotations);
    markLinks(clusters, annotations);

    const angle = usual(clusters, ({ angle }) => angle) ?? 0;
    const rules = rulesAlong(
      drawing.rules.map(({ box }) => box),
      angle,
    );
    const divides: Divides = (before, after) =>
      rules.upright.some(
        ({ at, from, to }) =>
          at > before.end - 1 && at < after.start + 1 && from < after.baseline && to > after.baseline,
      );
    const lines = linesOf(runsOf(clusters, divides), rules, this.lastTable);

    const isValue = (each: Annotation): boolean => each.subtype === "Widget" || isTypedIn(each, lines);
    const layout = layOut(withFormValues(lines, annotations.filter(isValue)), placer(page), {
      notes: commentsIn(annotations.filter((each) => !isValue(each))),
      spellings: this.spellings,
    });
    const drawnText = lines.map(({ text }) => text).join("\n");
    const isScan = this.scans.isScan(page.pageNumber, drawing, clusters, drawnText, view);
    return { layout, needsOcr: isScan || unmapped.size > 0 || isMismapped(layout.text) };
  }
}
