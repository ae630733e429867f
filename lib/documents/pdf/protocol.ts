/** What passes between the worker and the child that parses one PDF. */

export type ReaderRequest =
  | { type: "piece"; bytes: Uint8Array }
  | { type: "open"; password: string | undefined }
  | { type: "page"; page: number };

export type OpenResult = { pages: number } | { problem: "password" | "damaged" };

/** Empty for a page that has no text, or that could not be parsed. */
export interface PageResult {
  text: string;
}
