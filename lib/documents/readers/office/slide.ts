import { arrange, inReadingOrder, MOST_ARRANGED } from "@/lib/documents/arrangement";
import type { Block } from "@/lib/documents/blocks";
import type { Box } from "@/lib/documents/layout/lines";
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
const HIDDEN: Block = { kind: "note", text: "This slide is hidden: the presentation skips it." };

function inThousandths({ frame, isTitle }: Shape, size: Slide["size"]): Box {
  const scaled = frame?.map((edge, at) => Math.round((edge * 1000) / (size[at % 2] ?? 1)));
  if (!scaled?.every(Number.isFinite)) return USUAL[isTitle ? "title" : "body"];
  return scaled.map((edge) => Math.max(0, Math.min(1000, edge))) as Box;
}

const isOffSlide = ([left, top, right, bottom]: Box): boolean => left >= 1000 || top >= 1000 || !right || !bottom;
const hasText = ({ blocks }: Shape): boolean => blocks.some(({ text }) => text);

/** The title, the other shapes in reading order, and then what the audience does not see. */
export function slidePart({ size, shapes: all, notes, comments, isHidden }: Slide): DraftedPart {
  const aspect = Math.round((size[0] / size[1]) * 100) / 100 || undefined;
  const shapes = all.map((shape) => ({ ...shape, frame: inThousandths(shape, size) }));
  const written = shapes.filter(hasText);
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
    ...shapes.filter((shape) => !hasText(shape)).flatMap((shape) => shape.blocks),
  ];
  const fillsHalf = ([left, top, right, bottom]: Box): boolean => (right - left) * (bottom - top) > 500_000;
  const isPicture = shapes.some(({ frame, blocks: own }) => fillsHalf(frame) && own.some(({ pictures }) => pictures));
  return { blocks, label: heading?.text, needsOcr: isPicture && !blocks.some(({ text }) => text) };
}
