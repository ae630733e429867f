/** What passes between the worker and the child that reads one file. */

import type { PartLayout } from "@/lib/documents/blocks";
import type { Format } from "@/lib/documents/formats";
import type { Box, Line } from "@/lib/documents/layout/lines";
import type { FileFacts, Sound } from "@/lib/documents/readers/reader";

export type ReaderRequest =
  | { type: "clear" }
  | { type: "piece"; bytes: Uint8Array }
  | ({ type: "open" } & Opening)
  | { type: "read"; page: number }
  | { type: "listen"; page: number }
  | { type: "draw"; page: number; longSide: number }
  | { type: "measure"; page: number; text: Box[] }
  | ({ type: "recognise" } & Recognition)
  | { type: "detect"; page: number; known: Box[] };

/** Without a format, the child finds it. */
export type Opening = FileFacts & { format?: Format };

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

export type ReaderReply =
  | OpenResult
  | PageResult
  | RecognisedPage
  | { found?: DetectedScript }
  | { jpeg?: Uint8Array }
  | { ink: number }
  | { sound?: Sound }
  | { refused: string };

export type OpenResult = { format: Format; pages: number } | { problem: "password" };

export interface PageResult {
  layout: PartLayout;
  label?: string;
  /** The page shows something, and has little or no text of its own. */
  needsOcr: boolean;
}
