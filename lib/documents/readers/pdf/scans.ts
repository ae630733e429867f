import type { Box } from "@/lib/documents/layout/lines";
import { holds } from "./box-index";
import { type Cluster, isSpace, pointIn } from "./clusters";
import type { Drawing } from "./drawing";
import { isUnpainted } from "./unseen";

/** With fewer letters than this, any picture may be where the page's words are. */
const FEWEST_LETTERS = 60;
/** The most that stamps put on a scan, in all and away from its edges. */
const STAMP_LETTERS = { all: 800, inside: 250 };
/** The share of the page that a scan takes: with text only at the page's edges, and with some on top of it. */
const SCAN_AREA = { framed: 0.4, stamped: 0.8 };
const EDGE = 0.12;
/** Pixels to the square point, at 70 to the inch. A backdrop is often coarser. */
const LEAST_DETAIL = 0.9;
/** So many shapes, with no text, may be lettering that was turned into outlines. */
const OUTLINES = 50;

const areaOf = (box: Box): number => (box[2] - box[0]) * (box[3] - box[1]);

/** Tells which of one document's pages have their words in a picture. */
export class ScanFinder {
  /** The page on which each picture was first seen. One that comes again is a backdrop or a letterhead. */
  private readonly firstPages = new Map<string, number>();

  isScan(page: number, { shapes, rules }: Drawing, clusters: Cluster[], text: string, view: Box): boolean {
    const pictures = shapes.flatMap(({ box, picture }) => (picture ? { box, ...picture } : []));
    for (const { id } of pictures) if (id && !this.firstPages.has(id)) this.firstPages.set(id, page);
    const letters = text.replace(/[^\p{L}\p{N}]+/gu, "").length;
    if (letters < FEWEST_LETTERS) return pictures.length > 0 || (!letters && shapes.length + rules.length > OUTLINES);
    if (letters > STAMP_LETTERS.all) return false;

    const glyphs = clusters.filter((cluster) => !isSpace(cluster));
    if (glyphs.filter(isUnpainted).length >= FEWEST_LETTERS) return false; // it has been through OCR
    const [width, height] = [view[2] - view[0], view[3] - view[1]];
    const middle = view.map((edge, at) => edge + (at < 2 ? EDGE : -EDGE) * (at % 2 ? height : width)) as Box;
    const inside = glyphs.filter((cluster) => holds(middle, pointIn(cluster))).length;
    const area = pictures
      .filter(
        ({ id, box, pixels }) => (!id || this.firstPages.get(id) === page) && pixels >= areaOf(box) * LEAST_DETAIL,
      )
      .reduce((total, { box }) => total + areaOf(box), 0);
    return inside <= STAMP_LETTERS.inside && area >= areaOf(view) * (inside ? SCAN_AREA.stamped : SCAN_AREA.framed);
  }
}
