import { decoderFor } from "@/lib/decoding";
import type { Part } from "./parts";
import { unusable } from "./refusals";

/** A part's text, piece by piece, without its byte order mark. */
export async function* decode(part: Part): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  const next = (chunk?: Buffer): string => {
    decoder ??= decoderFor(chunk ?? new Uint8Array());
    try {
      return decoder.decode(chunk, { stream: Boolean(chunk) });
    } catch {
      throw unusable(`${part.name} is not text in UTF-8 or UTF-16. Import a ZIP or JSON file just as it was exported.`);
    }
  };
  for await (const chunk of part.read()) yield next(chunk);
  next();
}
