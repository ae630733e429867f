import type { Canvas } from "@napi-rs/canvas";
import type { Box } from "@/lib/documents/layout/lines";

/** How far from the paper's colour a pixel must be, of 255, and the margin around text in thousandths. */
const [CONTRAST, MARGIN] = [24, 6];

/** The share of a drawn page that has ink outside its text. The boxes are in thousandths, and the corner's colour is the paper's. */
export function inkBesideText(canvas: Canvas, text: Box[]): number {
  const { width, height } = canvas;
  const context = canvas.getContext("2d");
  const [red = 255, green = 255, blue = 255] = context.getImageData(0, 0, 1, 1).data;
  context.setTransform(width / 1000, 0, 0, height / 1000, 0, 0);
  context.fillStyle = `rgb(${red} ${green} ${blue})`;
  for (const [left, top, right, bottom] of text)
    context.fillRect(left - MARGIN, top - MARGIN, right - left + 2 * MARGIN, bottom - top + 2 * MARGIN);
  const { data } = context.getImageData(0, 0, width, height);
  let inked = 0;
  for (let at = 0; at < data.length; at += 4)
    if ([red, green, blue].some((paper, channel) => Math.abs((data[at + channel] ?? paper) - paper) > CONTRAST))
      inked++;
  return inked / (width * height);
}
