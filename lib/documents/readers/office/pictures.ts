import { type Canvas, createCanvas, type Image, loadImage } from "@napi-rs/canvas";
import sharp from "sharp";
import type { Package } from "@/lib/documents/readers/package";
import { LIMITS } from "@/lib/limits";

const RASTER = /\.(png|jpe?g|gif|webp|tiff?)$/i;
const MOST_PICTURES = 9;
/** In pixels. A smaller picture is a bullet or an icon. */
const LEAST_SIDE = 48;

/** Several photographs at their full size would not fit in the reader's memory. */
async function loadWithin(bytes: Buffer, side: number): Promise<Image> {
  const picture = sharp(bytes, { limitInputPixels: LIMITS.pictureMegapixels * 1e6 });
  return loadImage(
    await picture
      .resize(side, side, { fit: "inside", withoutEnlargement: true })
      .png({ compressionLevel: 0 })
      .toBuffer(),
  );
}

/** A part's embedded pictures side by side in a grid. It throws if there is none that can be drawn. */
export async function drawPictures(zip: Package, entries: string[], longSide: number, turn: number): Promise<Canvas> {
  const images: Image[] = [];
  for (const entry of entries.filter((each) => RASTER.test(each))) {
    const image = await loadWithin(await zip.bytes(entry), longSide).catch(() => undefined);
    if (image && Math.min(image.width, image.height) >= LEAST_SIDE) images.push(image);
    if (images.length === MOST_PICTURES) break;
  }
  if (!images.length) throw new Error("this part has no picture");

  const columns = Math.ceil(Math.sqrt(images.length));
  const rows = Math.ceil(images.length / columns);
  const shape = images.reduce((sum, { width, height }) => sum + height / width, 0) / images.length;
  const cellWidth = longSide / Math.max(columns, rows * shape);
  const cellHeight = cellWidth * shape;
  const [width, height] = [Math.max(1, Math.round(cellWidth * columns)), Math.max(1, Math.round(cellHeight * rows))];
  const canvas = turn % 180 ? createCanvas(height, width) : createCanvas(width, height);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.translate(canvas.width / 2, canvas.height / 2);
  context.rotate((turn * Math.PI) / 180);
  context.translate(-width / 2, -height / 2);
  const room = images.length > 1 ? 0.96 : 1;
  for (const [at, image] of images.entries()) {
    const scale = room * Math.min(cellWidth / image.width, cellHeight / image.height);
    const [x, y] = [((at % columns) + 0.5) * cellWidth, (Math.floor(at / columns) + 0.5) * cellHeight];
    const [across, down] = [image.width * scale, image.height * scale];
    context.drawImage(image, x - across / 2, y - down / 2, across, down);
  }
  return canvas;
}
