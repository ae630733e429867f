/** The part of a PDF's graphics state that decides whether what is painted shows. */
import { OPS } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Box } from "@/lib/documents/layout/lines";

/** Red, green and blue, from 0 to 1. */
export type Colour = [number, number, number];
export const WHITE: Colour = [1, 1, 1];

/** A dictionary, a name or a stream, as pdf.js's parser gives it. */
export interface PdfObject {
  name?: string;
  objId?: string;
  dict?: PdfObject;
  get?(key: string): unknown;
  getArray?(key: string): unknown;
}

export const entry = (object: unknown, key = ""): PdfObject | undefined =>
  (object as PdfObject | undefined)?.get?.(key) as PdfObject | undefined;

interface Paint {
  /** Unknown for a pattern, a spot colour or a palette. */
  colour?: Colour;
  /** Whether numbers in the current colour space are plain grey, RGB or CMYK. */
  isPlain: boolean;
  alpha: number;
}

export interface Ink {
  fill: Paint;
  stroke: Paint;
  lineWidth: number;
  textMode: number;
  blends: boolean;
  masked: boolean;
  overprints: boolean;
  /** Inside a form that is itself see-through. */
  veiled: boolean;
  /** The bounds of what may be painted, and whether all within them may. */
  clip: Box;
  isClipExact: boolean;
}

const BLACK: Paint = { colour: [0, 0, 0], isPlain: true, alpha: 1 };
export const FIRST_INK: Ink = {
  fill: BLACK,
  stroke: BLACK,
  lineWidth: 1,
  textMode: 0,
  blends: false,
  masked: false,
  overprints: false,
  veiled: false,
  clip: [-1e6, -1e6, 1e6, 1e6],
  isClipExact: true,
};

export const isOpaque = (ink: Ink): boolean =>
  ink.fill.alpha >= 0.98 && !(ink.blends || ink.masked || ink.overprints || ink.veiled);

export const looksAlike = (a: Colour | undefined, b: Colour | undefined): boolean =>
  !!a && !!b && Math.abs(a[0] - b[0]) < 0.03 && Math.abs(a[1] - b[1]) < 0.03 && Math.abs(a[2] - b[2]) < 0.03;

function colourOf(values: unknown[]): Colour | undefined {
  if (!values.every((value) => typeof value === "number")) return undefined;
  const [a = 0, b = 0, c = 0, black = 0] = values.map((value) => Math.min(1, Math.max(0, value)));
  if (values.length === 4) return [(1 - a) * (1 - black), (1 - b) * (1 - black), (1 - c) * (1 - black)];
  return values.length === 3 ? [a, b, c] : [a, a, a];
}

function inSpace(paint: Paint, name: string | undefined, resources: PdfObject): Paint {
  const [family] = [entry(resources, "ColorSpace")?.getArray?.(name ?? "") ?? { name }].flat() as PdfObject[];
  const isPlain = /^(Device(Gray|RGB|CMYK)|Cal(Gray|RGB)|ICCBased)$/.test(family?.name ?? "");
  return { ...paint, isPlain, colour: isPlain ? BLACK.colour : undefined };
}

function withParameters(ink: Ink, parameters: PdfObject | undefined): Ink {
  const given = <Value>(key: string, usual: Value): Value => {
    const value = parameters?.get?.(key);
    return typeof value === typeof usual ? (value as Value) : usual;
  };
  const [blend, mask] = [entry(parameters, "BM"), entry(parameters, "SMask")];
  return {
    ...ink,
    fill: { ...ink.fill, alpha: given("ca", ink.fill.alpha) },
    stroke: { ...ink.stroke, alpha: given("CA", ink.stroke.alpha) },
    lineWidth: given("LW", ink.lineWidth),
    overprints: given("op", given("OP", ink.overprints)),
    blends: blend ? blend.name !== "Normal" && blend.name !== "Compatible" : ink.blends,
    masked: mask ? mask.name !== "None" : ink.masked,
  };
}

/** The state after an operator. Most leave it as it is. */
export function inkAfter(ink: Ink, operator: number, args: unknown[], resources: PdfObject): Ink {
  const name = (args[0] as PdfObject | undefined)?.name;
  switch (operator) {
    case OPS.setFillGray:
    case OPS.setFillRGBColor:
    case OPS.setFillCMYKColor:
      return { ...ink, fill: { alpha: ink.fill.alpha, isPlain: true, colour: colourOf(args) } };
    case OPS.setStrokeGray:
    case OPS.setStrokeRGBColor:
    case OPS.setStrokeCMYKColor:
      return { ...ink, stroke: { alpha: ink.stroke.alpha, isPlain: true, colour: colourOf(args) } };
    case OPS.setFillColor:
    case OPS.setFillColorN:
      return ink.fill.isPlain ? { ...ink, fill: { ...ink.fill, colour: colourOf(args) } } : ink;
    case OPS.setStrokeColor:
    case OPS.setStrokeColorN:
      return ink.stroke.isPlain ? { ...ink, stroke: { ...ink.stroke, colour: colourOf(args) } } : ink;
    case OPS.setFillColorSpace:
      return { ...ink, fill: inSpace(ink.fill, name, resources) };
    case OPS.setStrokeColorSpace:
      return { ...ink, stroke: inSpace(ink.stroke, name, resources) };
    case OPS.setLineWidth:
      return { ...ink, lineWidth: Number(args[0]) };
    case OPS.setTextRenderingMode:
      return { ...ink, textMode: Number(args[0]) };
    case OPS.setGState:
      return withParameters(ink, entry(entry(resources, "ExtGState"), name));
    default:
      return ink;
  }
}
