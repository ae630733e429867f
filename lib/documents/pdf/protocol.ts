/** What passes between the worker and the child that parses one PDF. */

import type { PageLayout } from "./layout";
import type { Box, Line } from "./lines";

export type ReaderRequest =
  | { type: "clear" }
  | { type: "piece"; bytes: Uint8Array }
  | { type: "open"; password: string | undefined }
  | { type: "read"; page: number }
  | ({ type: "recognise" } & Recognition)
  | { type: "detect"; page: number; known: Box[] };

/** One reading of a page's picture, turned clockwise by so many degrees, with the data of these languages from this folder. */
export interface Recognition {
  page: number;
  turn: number;
  codes: string[];
  folder: string;
  /** Looks for no columns. */
  asOneBlock: boolean;
}

/** Its box is in pixels. */
export type RecognisedLine = Line & { confidence: number };

export interface RecognisedPage {
  lines: RecognisedLine[];
  width: number;
  height: number;
}

export interface DetectedScript {
  /** As Tesseract names it. */
  script: string;
  /** The turn that would set it upright. */
  turn: number;
  isTurnSure: boolean;
}

export type ReaderReply = OpenResult | PageResult | RecognisedPage | { found?: DetectedScript };

/** `labels` are the page numbers that the document prints, such as "iv", where it declares them. */
export type OpenResult = { pages: number; labels: string[] | null } | { problem: "password" | "damaged" };

export interface PageResult {
  layout: PageLayout;
  /** The page shows something, and has little or no text of its own. */
  needsOcr: boolean;
}
