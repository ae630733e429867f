/** What is added to a page without being part of its text: links and reviewers' comments. */
import { COMMENT, type Note } from "@/lib/documents/layout/layout";
import type { Box } from "@/lib/documents/layout/lines";
import { clip, oneLine } from "@/lib/text";
import { holds } from "./box-index";
import { type Cluster, isSpace, pointIn, textOf } from "./clusters";

/** The parts of pdf.js's annotation data that are read. */
export interface Annotation {
  subtype?: string;
  rect: Box;
  /** Eight numbers for each line of text that it lies on. */
  quadPoints?: ArrayLike<number> | null;
  url?: string;
  /** What a box of free text is meant as. */
  it?: string;
  inReplyTo?: string | null;
  overlaidText?: string;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  richText?: { str: string };
  fieldType?: string;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  password?: boolean;
  hidden?: boolean;
}

const LONGEST = { address: 500, quote: 120, author: 60 };
/** A pop-up only repeats the comment that it belongs to. */
const NO_COMMENTS = ["Link", "Widget", "Popup"];

export function boxesOf({ quadPoints, rect }: Annotation): Box[] {
  const points = Array.from(quadPoints ?? []);
  if (points.length < 8) return [rect];
  return Array.from({ length: points.length / 8 }, (_, quad): Box => {
    const [xs = [], ys = []] = [0, 1].map((axis) => [0, 2, 4, 6].map((at) => points[quad * 8 + at + axis] ?? 0));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  });
}

const bare = (address: string): string =>
  address
    .toLowerCase()
    .replace(/^(https?:\/\/|mailto:|tel:)?(www\.)?/, "")
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Notes each link's address on its last cluster, unless its words are the address already. */
export function markLinks(clusters: Cluster[], annotations: Annotation[]): void {
  const links = annotations.filter(({ subtype, url }) => subtype === "Link" && url && url.length <= LONGEST.address);
  if (!links.length) return;
  const letters = clusters.filter((cluster) => !isSpace(cluster));
  const points = letters.map((cluster) => pointIn(cluster));
  for (const [url = "", parts] of Map.groupBy(links, ({ url }) => url)) {
    const boxes = parts.flatMap(boxesOf);
    const linked = points.map((point) => boxes.some((box) => holds(box, point)));
    // A link that wraps has a box on each line.
    for (let from = linked.indexOf(true); from >= 0; ) {
      const to = linked.includes(false, from) ? linked.indexOf(false, from) : linked.length;
      const last = letters[to - 1] as Cluster;
      const around = textOf(letters.slice(Math.max(0, from - url.length), to + url.length));
      if (!bare(around).includes(bare(url))) last.link = url;
      from = linked.indexOf(true, to);
    }
  }
}

/** Each comment, with its author and the words that it is about. */
export function commentsIn(annotations: Annotation[]): Note[] {
  return annotations.flatMap(({ subtype = "", rect, inReplyTo, overlaidText, titleObj, contentsObj, richText }) => {
    const said = oneLine(contentsObj?.str || richText?.str || "");
    const about = oneLine(overlaidText ?? "");
    // Some programs fill a highlight's comment with the highlighted words.
    if (!said || said === about || NO_COMMENTS.includes(subtype)) return [];
    const author = clip(oneLine(titleObj?.str ?? ""), LONGEST.author);
    const details = [
      inReplyTo && " in reply",
      author && ` by ${author}`,
      about && ` on “${clip(about, LONGEST.quote)}”`,
    ].filter(Boolean);
    return { text: `${COMMENT}${details.join("")}: ${said}]`, box: rect };
  });
}
