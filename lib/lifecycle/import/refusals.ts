import { FootnoteError } from "@/lib/errors";

/** An import is checked whole before any of it is stored, so each of these can say that nothing was. */

export const unusable = (message: string): FootnoteError =>
  new FootnoteError("invalid_request", `${message} Nothing was imported.`);

export const damaged = (what: string, cause: string): FootnoteError =>
  unusable(`${what} is damaged: ${cause}. Download or export it again.`);

export const tooLarge = (message: string): FootnoteError =>
  new FootnoteError("too_large", `${message} Nothing was imported.`);
