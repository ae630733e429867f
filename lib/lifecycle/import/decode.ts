import type { Part } from "./parts";
import { unusable } from "./refusals";

/** Windows tools save UTF-16, always with one of these first. */
const MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** A part's text, piece by piece, without its byte order mark. */
export async function* decode(part: Part): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  const next = (chunk?: Buffer): string => {
    decoder ??= new TextDecoder(MARKS[chunk?.toString("hex", 0, 2) ?? ""], { fatal: true });
    try {
      return decoder.decode(chunk, { stream: Boolean(chunk) });
    } catch {
      throw unusable(`${part.name} is not text in UTF-8 or UTF-16. Import a ZIP or JSON file just as it was exported.`);
    }
  };
  for await (const chunk of part.read()) yield next(chunk);
  next();
}
