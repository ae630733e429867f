import { type Canvas, createCanvas, ImageData } from "@napi-rs/canvas";
import sharp, { type Sharp } from "sharp";
import { LIMITS } from "@/lib/limits";
import { type Reader, refusal } from "./reader";

/** A long screenshot gets as many pixels as a page would, and not only its longer side. */
const PAGE_SHAPE = Math.SQRT1_2;
/** Enlarging helps OCR with a screen's small letters, up to a point. Providers refuse a longer side. */
const MOST = { zoom: 3, side: 8_000 };

const open = (bytes: Buffer): Sharp => sharp(bytes, { autoOrient: true, limitInputPixels: false, failOn: "truncated" });

export const readPicture: Reader = async (bytes) => {
  const { width, height } = (await open(bytes).metadata()).autoOrient;
  if (width * height > LIMITS.pictureMegapixels * 1e6)
    throw refusal(
      `This picture has more than ${LIMITS.pictureMegapixels} megapixels, which is the limit. Make it smaller.`,
    );
  // Decoding all of it once shows a damaged file for what it is. Light letters on nothing need a dark ground.
  const { data } = await open(bytes)
    .resize(64, 64, { fit: "fill" })
    .ensureAlpha()
    .toColourspace("srgb")
    .raw()
    .toBuffer({ resolveWithObject: true });
  let lightness = 0;
  for (let at = 0; at < data.length; at += 4) lightness += ((data[at + 1] ?? 0) - 200) * (data[at + 3] ?? 0);
  const background = lightness > 0 ? "#000" : "#fff";

  async function draw(_part: number, longSide: number, turn: number): Promise<Canvas> {
    const zoom = Math.min(
      longSide * Math.sqrt(PAGE_SHAPE / (width * height)),
      MOST.zoom,
      MOST.side / Math.max(width, height),
    );
    const sized = await open(bytes)
      .resize(Math.ceil(width * zoom), Math.ceil(height * zoom), { fit: "fill" })
      .flatten({ background })
      .toColourspace("srgb")
      .raw()
      .toBuffer({ resolveWithObject: true });
    const { data, info } = await sharp(sized.data, { raw: sized.info })
      .rotate(turn)
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const canvas = createCanvas(info.width, info.height);
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(data), info.width, info.height), 0, 0);
    return canvas;
  }
  return { parts: 1, read: () => ({ blocks: [], needsOcr: true }), draw };
};
