/** What passes between the worker and the child that parses one PDF. */

import type { PageLayout } from "./layout";

export type ReaderRequest =
  | { type: "clear" }
  | { type: "piece"; bytes: Uint8Array }
  | { type: "open"; password: string | undefined }
  | { type: "read" | "recognise"; page: number };

/** `labels` are the page numbers that the document prints, such as "iv", where it declares them. */
export type OpenResult = { pages: number; labels: string[] | null } | { problem: "password" | "damaged" };

export interface PageResult {
  layout: PageLayout;
  /** The page shows something, and has little or no text of its own. */
  needsOcr: boolean;
}
