/** A page's selectable text. */
import type { PDFPageProxy } from "pdfjs-dist";
import { findPattern } from "@/lib/documents/find-pattern";
import type { Box } from "@/lib/documents/layout/lines";
import { loadPdfJs } from "./use-pdf";
import "./pdf-text.css";

/** In thousandths of the page: how far from where it was expected a match may be. */
const NEAR = { across: 120, down: 12 };

/** An element to lay over the page, when that is shown so many pixels wide. */
export async function textLayerOf(page: PDFPageProxy, width: number): Promise<HTMLElement> {
  const { TextLayer } = await loadPdfJs();
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
  const container = Object.assign(document.createElement("div"), { className: "pdf-text", dir: "ltr" });
  container.style.setProperty("--total-scale-factor", String(viewport.scale * page.userUnit));
  await new TextLayer({ textContentSource: page.streamTextContent(), container, viewport }).render();
  TextLayer.cleanup(); // takes away the canvas that it measured with
  return container;
}

/** The server knows where lines are, and guesses where in them a word is. The text layer knows, unless the page is a scan. */
export function exactBoxes(layer: HTMLElement, words: string, guessed: Box[]): Box[] {
  const nodes = [...layer.querySelectorAll("span")].flatMap(({ firstChild }) =>
    firstChild instanceof Text ? firstChild : [],
  );
  const page = layer.getBoundingClientRect();
  const boxesOf = (start: number, end: number): Box[] => {
    let at = 0;
    return nodes.flatMap((node): Box[] => {
      const [from, to] = [Math.max(0, start - at), Math.min(node.length, end - at)];
      at += node.length;
      if (from >= to) return [];
      const range = new Range();
      range.setStart(node, from);
      range.setEnd(node, to);
      const { left, top, right, bottom } = range.getBoundingClientRect();
      const across = (x: number): number => (1000 * (x - page.left)) / page.width;
      const down = (y: number): number => (1000 * (y - page.top)) / page.height;
      return [[across(left), down(top), across(right), down(bottom)]];
    });
  };
  const [expected] = guessed;
  const distance = ([box]: Box[]): number =>
    box && expected
      ? Math.max(
          Math.abs(box[0] - expected[0]) / NEAR.across,
          Math.abs(box[1] + box[3] - expected[1] - expected[3]) / 2 / NEAR.down,
        )
      : Number.POSITIVE_INFINITY;
  const text = nodes.map(({ data }) => data).join("");
  const [nearest] = [...text.matchAll(findPattern(words, "\\s*"))]
    .map(({ index, 0: match }) => boxesOf(index, index + match.length))
    .sort((a, b) => distance(a) - distance(b));
  return nearest && distance(nearest) <= 1 ? nearest : guessed;
}
