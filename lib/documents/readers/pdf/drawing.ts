/** What a page draws, in the order in which it does: glyphs, thin lines, filled shapes and pictures. */
import { OPS } from "pdfjs-dist/legacy/build/pdf.mjs";
import { type Box, union } from "@/lib/documents/layout/lines";
import { type Colour, entry, FIRST_INK, type Ink, inkAfter, isOpaque, type PdfObject } from "./ink";
import { boundsOf, type Matrix, type Outline, Path } from "./path";

export interface Font {
  loadedName: string;
  vertical?: boolean;
  composite?: boolean;
  isType3Font?: boolean;
  /** Whether pdf.js takes each glyph's number for its character. */
  mapsByIdentity: boolean;
}

export interface Glyph {
  type: "glyph";
  str: string;
  transform: number[];
  /** In the page's units: its own width, and that with the spacing between letters. */
  width: number;
  advance: number;
  vertical?: boolean;
  font: Font;
  ink: Ink;
  /** How many shapes were painted before it. */
  after: number;
}

export type GlyphItem = Glyph | { type: "begin" | "end"; actualText?: string };

export interface Shape {
  box: Box;
  /** Given only if the shape hides all that lies in its box. */
  colour?: Colour;
  picture?: { id?: string; pixels: number };
}

export interface Drawing {
  items: GlyphItem[];
  shapes: Shape[];
  /** Thin lines, level or upright. */
  rules: { box: Box; colour?: Colour }[];
}

/** pdf.js's own state, which it copies and restores as the page asks, together with the `ink` that is put on it here. */
interface State {
  ctm: Matrix;
  font: Font;
  fontSize: number;
  ink?: Ink;
}

/** In points. Anything thicker is a bar. */
const THICKEST_RULE = 3.2;
/** A map or a plot may have millions. Later shapes are kept as one. */
const MOST = { shapes: 20_000, rules: 20_000 };
const BOTH = [OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke, OPS.closeEOFillStroke];
const FILLS = new Set([OPS.fill, OPS.eoFill, ...BOTH]);
const STROKES = new Set([OPS.stroke, OPS.closeStroke, ...BOTH]);
const CLOSES = new Set([OPS.closePath, OPS.closeStroke, OPS.closeFillStroke, OPS.closeEOFillStroke]);

const within = (a: Box, b: Box): Box => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];
const isEmpty = (box: Box): boolean => !(box[0] <= box[2] && box[1] <= box[3]);
const thickness = (box: Box): number => Math.min(box[2] - box[0], box[3] - box[1]);

/** Follows the operators of a page. The additions in recording.ts call it. */
export class Recorder {
  readonly drawing: Drawing = { items: [], shapes: [], rules: [] };
  private path = new Path();
  private clips = false;
  /** For each open stretch of marked content, whether it is in a layer that is switched off. */
  private readonly off: boolean[] = [];

  constructor(private readonly isLayerOff: (id: string) => boolean) {}

  glyph(str: string, transform: number[], width: number, spacing: number, state: State): void {
    if (this.off.at(-1)) return;
    const { font, fontSize, ink = FIRST_INK } = state;
    const [a = 1, b = 0, c = 0, d = 1] = transform;
    const scale = Math.sqrt(font.vertical ? c * c + d * d : a * a + b * b) / (Math.abs(fontSize) || 1);
    this.drawing.items.push({
      type: "glyph",
      str,
      transform,
      width: Math.abs(width) * scale,
      advance: Math.abs(font.vertical ? width - spacing : width + spacing) * scale,
      vertical: font.vertical,
      font,
      ink,
      after: this.drawing.shapes.length,
    });
  }

  enterForm(form: PdfObject, state: State): void {
    const ink = state.ink ?? FIRST_INK;
    const box = form.getArray?.("BBox");
    const clip = Array.isArray(box) && box.length === 4 ? within(ink.clip, boundsOf(state.ctm, box as Box)) : ink.clip;
    state.ink = { ...ink, clip, veiled: !isOpaque(ink) || !!entry(form, "OC") };
  }

  operator(
    operator: number,
    args: unknown[],
    state: State,
    resources: PdfObject,
    decode: (raw: string) => string,
  ): void {
    const { ctm, ink = FIRST_INK } = state;
    if (
      operator >= OPS.setCharSpacing &&
      operator <= OPS.nextLineSetSpacingShowText &&
      operator !== OPS.setTextRenderingMode
    )
      return;
    const numbers = args as number[];
    if (CLOSES.has(operator)) this.path.close();
    if (operator === OPS.moveTo) this.path.moveTo(ctm, ...numbers);
    else if (operator === OPS.lineTo) this.path.lineTo(ctm, ...numbers);
    else if (operator >= OPS.curveTo && operator <= OPS.curveTo3) this.path.curveThrough(ctm, numbers);
    else if (operator === OPS.rectangle) this.path.rectangle(ctm, ...numbers);
    else if (operator >= OPS.stroke && operator <= OPS.endPath) this.paint(operator, ink, state);
    else if (operator === OPS.clip || operator === OPS.eoClip) this.clips = true;
    else if (operator === OPS.shadingFill) this.addShape({ box: ink.clip }, ink);
    else if (operator === OPS.endInlineImage) this.addPicture((args[0] as PdfObject).dict, ink, ctm);
    else if (operator === OPS.paintXObject) this.paintObject(args[0] as PdfObject, resources, ink, ctm);
    else if (operator === OPS.beginMarkedContent || operator === OPS.beginMarkedContentProps) {
      const given = args[1] as PdfObject | undefined;
      const properties = given?.name ? entry(entry(resources, "Properties"), given.name) : given;
      const text = properties?.get?.("ActualText");
      this.drawing.items.push({ type: "begin", actualText: typeof text === "string" ? decode(text) : undefined });
      this.off.push(this.off.at(-1) || (!!properties?.objId && this.isLayerOff(properties.objId)));
    } else if (operator === OPS.endMarkedContent) {
      if (this.off.pop() !== undefined) this.drawing.items.push({ type: "end" });
    } else state.ink = inkAfter(ink, operator, args, resources);
  }

  private paint(operator: number, ink: Ink, state: State): void {
    const outlines = this.path.outlines.filter(({ box }) => box[0] < box[2] || box[1] < box[3]);
    if (FILLS.has(operator) && ink.fill.alpha > 0) this.fill(outlines, ink);
    if (STROKES.has(operator) && ink.stroke.alpha > 0) this.stroke(outlines, ink, state.ctm);
    if (this.clips && outlines.length) {
      const clip = within(ink.clip, union(outlines.map(({ box }) => box)));
      state.ink = { ...ink, clip, isClipExact: ink.isClipExact && outlines.length === 1 && !!outlines[0]?.isRectangle };
    }
    [this.path, this.clips] = [new Path(), false];
  }

  private fill(outlines: Outline[], ink: Ink): void {
    const [outer, inner] = outlines;
    const isFrame =
      outlines.length === 2 &&
      outlines.every(({ isRectangle }) => isRectangle) &&
      outer?.box.every((edge, at) => Math.abs(edge - (inner?.box[at] ?? 0)) <= THICKEST_RULE);
    if (isFrame) for (const side of outer?.sides ?? []) this.addRule(side, ink.fill.colour, ink);
    for (const { box, sides, isRectangle } of outlines) {
      if (thickness(box) <= THICKEST_RULE && sides.length) this.addRule(box, ink.fill.colour, ink);
      // One outline among several may be a hole.
      const hides = isRectangle && outlines.length === 1 && ink.isClipExact && isOpaque(ink);
      if (thickness(box) > 1) this.addShape({ box, colour: hides ? ink.fill.colour : undefined }, ink);
    }
  }

  private stroke(outlines: Outline[], ink: Ink, ctm: Matrix): void {
    const width = ink.lineWidth * Math.hypot(ctm[0] ?? 1, ctm[1] ?? 0);
    for (const { box, sides } of outlines) {
      if (width <= THICKEST_RULE) for (const side of sides) this.addRule(side, ink.stroke.colour, ink);
      else this.addShape({ box: box.map((edge, at) => edge + (at < 2 ? -width : width) / 2) as Box }, ink);
    }
  }

  private paintObject({ name }: PdfObject, resources: PdfObject, ink: Ink, ctm: Matrix): void {
    try {
      const { dict } = entry(entry(resources, "XObject"), name) ?? {};
      if (entry(dict, "Subtype")?.name === "Image") this.addPicture(dict, ink, ctm);
    } catch {
      // pdf.js passes over a damaged object too, and reads on.
    }
  }

  private addPicture(dict: PdfObject | undefined, ink: Ink, ctm: Matrix): void {
    const side = (key: string): number => Number(dict?.get?.(key) ?? dict?.get?.(key.charAt(0))) || 0;
    const picture = { id: dict?.objId, pixels: side("Width") * side("Height") };
    this.addShape({ box: boundsOf(ctm, [0, 0, 1, 1]), picture }, ink);
  }

  private addShape(shape: Shape, { clip }: Ink): void {
    const { shapes } = this.drawing;
    const box = within(shape.box, clip);
    if (this.off.at(-1) || isEmpty(box)) return;
    const last = shapes.length >= MOST.shapes ? shapes.pop() : undefined;
    shapes.push(last ? { box: union([last.box, box]) } : { ...shape, box });
  }

  private addRule(whole: Box, colour: Colour | undefined, { clip }: Ink): void {
    // A table's outer line is often drawn on the very edge of what may be painted.
    const box = within(whole, [clip[0] - 1, clip[1] - 1, clip[2] + 1, clip[3] + 1]);
    if (!this.off.at(-1) && !isEmpty(box) && this.drawing.rules.length < MOST.rules)
      this.drawing.rules.push({ box, colour });
  }
}
