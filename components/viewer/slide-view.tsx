import { type CSSProperties, type ReactNode, useEffect, useRef, useState } from "react";
import { type Arrangement, arrange, coverOf, MOST_ARRANGED } from "@/lib/documents/arrangement";
import type { PlacedBlock } from "@/lib/documents/blocks";
import type { Range } from "@/lib/documents/highlights";
import type { Box } from "@/lib/documents/layout/lines";
import { PICTURE } from "@/lib/documents/places";
import { BlockText } from "./block-text";
import { Blocks, cellsOf } from "./blocks";
import type { ViewProps } from "./view";

interface Shape {
  frame: Box;
  blocks: PlacedBlock[];
}

interface Slide {
  text: string;
  cited: Range[];
  aspect: number;
  /** Its one picture, if that is shown where it stands. */
  picture: ReactNode;
}

const WHOLE: Box = [0, 0, 1000, 1000];
/** In ems, the least widths at which text is still easy to read. */
const LEAST = { text: 8, character: 0.6, column: 4.5 };
/** As a share of the slide. */
const BACKDROP = 0.7;

const isPicture = ({ blocks: [first, second] }: Shape, text: string): boolean =>
  !second && text.startsWith(PICTURE, first?.start);

/** A title in the middle of the slide, with at most one line beneath. */
const isTitleSlide = (shapes: Shape[]): boolean =>
  shapes.length <= 2 &&
  shapes.every(
    ({ frame: [left, top, right], blocks }) => blocks.length === 1 && top > 150 && Math.abs(left + right - 1000) < 20,
  );

/** Neighbouring blocks with one frame are one shape. */
function shapesOf(blocks: PlacedBlock[]): Shape[] {
  const shapes: Shape[] = [];
  for (const block of blocks) {
    const [frame, last] = [block.place?.frame, shapes.at(-1)];
    if (frame && last && (String(last.frame) === String(frame) || shapes.length >= MOST_ARRANGED))
      last.blocks.push(block);
    else if (frame) shapes.push({ frame, blocks: [block] });
  }
  return shapes;
}

function leastWidth(arranged: Arrangement<Shape>, text: string): number {
  const widths =
    "shape" in arranged
      ? arranged.shape.blocks.map((block) =>
          block.kind === "row"
            ? cellsOf(text, block).length * LEAST.column
            : Math.min(
                LEAST.text,
                (block.end - block.start + 2) * LEAST.character * (block.kind === "heading" ? 2 : 1),
              ),
        )
      : arranged.parts.map((part) => leastWidth(part, text));
  const isAcross = "parts" in arranged && arranged.direction === "across";
  return widths.reduce((all, width) => (isAcross ? all + width + 1 : Math.max(all, width)), 0);
}

/** So many thousandths of the slide's height. */
const tall = (thousandths: number, { aspect }: Slide): string => `${Math.max(0, thousandths) / 10 / aspect}cqw`;

/** Each part stands where it does on the slide, but grows with its text and pushes the next one on, so that none is cut off or covered. */
function Parts({
  frame,
  direction,
  parts,
  slide,
}: Extract<Arrangement<Shape>, { parts: unknown }> & { slide: Slide }): ReactNode {
  const share = (thousandths: number): string => `${(100 * thousandths) / Math.max(1, frame[2] - frame[0])}%`;
  return (
    <div
      className={direction === "across" ? "flex flex-wrap gap-x-[1em] gap-y-[0.6em]" : "flex flex-col gap-y-[0.3em]"}
    >
      {parts.map((part, at) => {
        const [left, top, right, bottom] = part.frame;
        const least = `min(100%, ${leastWidth(part, slide.text)}em)`;
        const width = `max(${share(right - left)}, ${least})`;
        const style: CSSProperties =
          direction === "across"
            ? {
                flex: `${(parts[at + 1]?.frame[0] ?? right) - left || 1} 1 0`,
                minWidth: least,
                marginTop: tall(top - frame[1], slide),
              }
            : {
                width,
                // It keeps its height only as far as the next one's top.
                minHeight: tall(Math.min(bottom, parts[at + 1]?.frame[1] ?? top) - top, slide),
                marginLeft: `min(${share(left - frame[0])}, 100% - ${width})`,
                marginTop: `max(0px, ${tall(top - (parts[at - 1]?.frame[3] ?? frame[1]), slide)} - 0.3em)`,
              };
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a slide's parts never move
          <div key={at} style={style} className="grid grid-cols-1">
            {"shape" in part ? <ShapeText shape={part.shape} slide={slide} /> : <Parts {...part} slide={slide} />}
          </div>
        );
      })}
    </div>
  );
}

function ShapeText({ shape, slide: { text, cited, picture } }: { shape: Shape; slide: Slide }): ReactNode {
  const { blocks } = shape;
  const look = isPicture(shape, text)
    ? "content-center rounded bg-shelf p-[0.4em] text-center text-[0.85em] text-muted"
    : blocks[0]?.kind === "heading" && "self-center font-serif text-[1.15em]";
  return (
    <div
      data-shape
      className={`wrap-break-word *:first:mt-0 *:last:mb-0 [&_table]:w-full [&_table]:text-[0.92em] ${look || ""}`}
    >
      {isPicture(shape, text) && picture}
      <Blocks text={text} blocks={blocks} cited={cited} />
    </div>
  );
}

/** All of a slide's pictures in one. Nothing is shown if none can be drawn. */
function Pictures({ source }: { source: string }): ReactNode {
  const [failed, setFailed] = useState(false);
  if (failed) return null;
  // biome-ignore lint/performance/noImgElement: it is private, and already has its size
  return <img src={source} alt="The slide’s pictures" onError={() => setFailed(true)} className="w-full rounded" />;
}

/** A slide's text in its places, and beneath it what the audience does not see. */
export default function SlideView({ document, page, part: { text, blocks }, cited: { ranges } }: ViewProps): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  // This view's code may arrive after the viewer has looked for what is cited.
  useEffect(() => {
    root.current?.querySelector("[data-cited]")?.scrollIntoView({ block: "center", inline: "nearest" });
  }, []);

  const all = shapesOf(blocks);
  const pictures = all.filter((shape) => isPicture(shape, text));
  // A picture that fills the slide lies behind its text, and would push that out of sight.
  const shapes = all.length > 1 ? all.filter((shape) => !pictures.includes(shape) || coverOf(shape) < BACKDROP) : all;
  const source = `/api/v1/documents/${document.id}/pages/${page}/picture`;
  const picture = <Pictures key={source} source={source} />;
  const isInPlace = pictures.length === 1 && shapes.length === all.length;
  const wasRecognised = text !== "" && !blocks.length;
  const aspect = blocks.find(({ place }) => place?.aspect)?.place?.aspect ?? 16 / 9;
  const slide: Slide = { text, cited: ranges, aspect, picture: isInPlace && picture };
  return (
    <div ref={root} className="@container mx-auto my-4 w-[calc(100%-2rem)] max-w-4xl">
      <figure
        aria-label={`Slide ${page}`}
        style={{ minHeight: tall(1000, slide) }}
        className={`rounded-md border bg-card p-2 text-[clamp(0.8125rem,2.4cqw,1.125rem)] leading-snug shadow-sm ${isTitleSlide(shapes) ? "text-center" : ""}`}
      >
        {shapes.length > 0 && <Parts frame={WHOLE} direction="down" parts={[arrange(shapes)]} slide={slide} />}
        {wasRecognised && picture}
        {!all.length && !wasRecognised && <p className="p-[1.5em] text-muted">This slide has no text.</p>}
      </figure>
      <div className="mt-4 px-1 [&_mark]:text-ink">
        {wasRecognised ? (
          <p dir="auto" className="text-sm wrap-break-word whitespace-pre-wrap">
            <BlockText text={text} range={[0, text.length]} cited={ranges} />
          </p>
        ) : (
          <Blocks text={text} blocks={blocks.filter(({ place }) => !place?.frame)} cited={ranges} />
        )}
        {pictures.length > 0 && !isInPlace && picture}
      </div>
    </div>
  );
}
