import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** For a file that begins with these bytes: UTF-8, or UTF-16 by its byte order mark. It throws on anything else. */
export const decoderFor = (start: Uint8Array): TextDecoder =>
  new TextDecoder(getBOMEncoding(start) ?? "utf-8", { fatal: true });

/** A file of settings. A guess at its encoding could name another folder, or change a password. */
export function decodeSettingsFile(name: string, bytes: Uint8Array): string {
  try {
    const text = decoderFor(bytes).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {}
  throw new Error(`${name} is in neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.`);
}
