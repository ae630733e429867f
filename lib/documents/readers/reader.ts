import type { Canvas } from "@napi-rs/canvas";
import type { Block } from "@/lib/documents/blocks";
import { FootnoteError } from "@/lib/errors";

/** A page, a slide, a sheet, a chapter, a message or a stretch of time. */
export interface Part {
  blocks: Block[];
  /** A page's printed number, a sheet's name, a chapter's title or a message's subject. */
  label?: string;
  /** It shows something and has little or no text of its own, or it is sound. A slower job reads it. */
  needsOcr?: boolean;
}

/** One channel, at the rate that the speech model takes. It begins `from` so many seconds into its recording. */
export interface Sound {
  from: number;
  samples: Float32Array;
}

/** Parts count from 1. They are read in order, though one may be drawn without the others having been read. */
export interface OpenFile {
  parts: number;
  read(part: number): Part | Promise<Part>;
  /** The part as a picture, so many pixels along its longer side, and turned clockwise by so many degrees. */
  draw?(part: number, longSide: number, turn: number): Promise<Canvas>;
  /** The part as sound. */
  listen?(part: number): Promise<Sound>;
  close?(): Promise<void>;
}

export interface FileFacts {
  name: string;
  password?: string;
  /** Where on the web it came from. */
  address?: string;
}

/**
 * Opens a file of one format. It runs in the reader's process, under limits of time and memory, and reaches nothing
 * outside the bytes. It throws a `refusal` that names the cause, or `NeedsPassword`. Any other error means a damaged file.
 */
export type Reader = (bytes: Buffer, facts: FileFacts) => Promise<OpenFile>;

export const refusal = (message: string): FootnoteError => new FootnoteError("invalid_request", message);

export class NeedsPassword extends Error {}

/** For a reader that has all of its parts at once. */
export const fileOf = (parts: Part[]): OpenFile => ({
  parts: parts.length,
  read: (part) => parts[part - 1] ?? { blocks: [] },
});
