import { decoderFor } from "@/lib/decoding";
import { refusal } from "./reader";

/** A file of plain text that does not declare its encoding. */
export function decodeText(bytes: Buffer): string {
  try {
    return decoderFor(bytes).decode(bytes);
  } catch {
    throw refusal("This file is in neither UTF-8 nor UTF-16. Save it as UTF-8, and upload that.");
  }
}
