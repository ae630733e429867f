import { arrange, coverOf, inReadingOrder, MOST_ARRANGED } from "@/lib/documents/arrangement";
import type { Block } from "@/lib/documents/blocks";
import type { Box } from "@/lib/documents/layout/lines";
import { PICTURE } from "@/lib/documents/places";
import { type Drafted, labelled } from "./flow";
import type { DraftedPart } from "./parts";
import { inOneLine, joined } from "./words";

export interface Shape {
  blocks: Drafted[];
  /** In the units of the slide's size. */
  frame?: Box;
  isTitle?: boolean;
}

export interface Slide {
  size: [width: number, height: number];
  /** In the file's order. */
  shapes: Shape[];
  notes: Block[];
  comments: Block[];
  isHidden: boolean;
}

/** For a shape whose place the file does not give. */
const USUAL: Record<"title" | "body", Box> = { title: [50, 40, 950, 200], body: [50, 220, 950, 940] };
/** As a share of the slide. A smaller picture is a logo or an icon. */
const LEAST_PICTURE = 0.02;
const HIDDEN: Block = { kind: "note", text: "This slide is hidden: the presentation skips it." };

function inThousandths({ frame, isTitle }: Shape, size: Slide["size"]): Box {
  const scaled = frame?.map((edge, at) => Math.round((edge * 1000) / (size[at % 2] ?? 1)));
  if (!scaled?.every(Number.isFinite)) return USUAL[isTitle ? "title" : "body"];
  return scaled.map((edge) => Math.max(0, Math.min(1000, edge))) as Box;
}

const isOffSlide = ([left, top, right, bottom]: Box): boolean => left >= 1000 || top >= 1000 || !right || !bottom;
const hasText = ({ blocks }: Shape): boolean => blocks.some(({ text }) => text);
const isPicture = ({ blocks }: Shape): boolean =>
  blocks.length === 1 && blocks[0]?.pictures !== undefined && (!blocks[0].text || blocks[0].text.startsWith(PICTURE));
const named = (block: Drafted): Drafted => ({ ...block, text: `${PICTURE}]` });

/** The title, the other shapes in reading order, and then what the audience does not see. */
export function slidePart({ size, shapes: all, notes, comments, isHidden }: Slide): DraftedPart {
  const aspect = Math.round((size[0] / size[1]) * 100) / 100 || undefined;
  const shapes = all
    .map((shape) => ({ ...shape, frame: inThousandths(shape, size) }))
    .filter((shape) => hasText(shape) || coverOf(shape) >= LEAST_PICTURE);
  const written = shapes
    .map((shape) => (isPicture(shape) && !hasText(shape) ? { ...shape, blocks: shape.blocks.map(named) } : shape))
    .filter(hasText);
  const title = written.find(({ isTitle }) => isTitle);
  const beside = written.filter((shape) => shape !== title && isOffSlide(shape.frame));
  const others = written.filter((shape) => shape !== title && !isOffSlide(shape.frame));
  const ordered = others.length > MOST_ARRANGED ? others : inReadingOrder(arrange(others));
  const spoken = notes.filter(({ text }) => text);
  const heading = title && inOneLine(title.blocks);

  const blocks: Drafted[] = [
    ...(heading ? [{ ...heading, kind: "heading", level: 1, place: { frame: title.frame, aspect } } as const] : []),
    ...(isHidden ? [HIDDEN] : []),
    ...ordered.flatMap(({ blocks: own, frame }) => own.map((block) => ({ ...block, place: { frame, aspect } }))),
    ...beside.flatMap((shape) => labelled("note", "Beside the slide", shape.blocks)),
    ...(spoken.length ? [{ ...joined([{ text: "Speaker notes:" }, ...spoken], "\n"), kind: "note" } as const] : []),
    ...comments,
  ];
  // What OCR reads replaces a part's text, so it is asked only where there is nothing to lose.
  const isWordless = blocks.every(({ text }) => text.startsWith(PICTURE));
  const needsOcr = isWordless && shapes.some((shape) => isPicture(shape) && coverOf(shape) > 0.5);
  return { blocks, label: heading?.text, needsOcr };
}
