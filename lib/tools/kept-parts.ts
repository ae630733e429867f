import { LIMITS, sizeOf } from "@/lib/limits";
import { clip, count, oneLine, storable } from "@/lib/text";
import type { NewFile, Part } from "./parts";

const MOST = { characters: 12_000, parts: 30 };

const short = (text: string): string => clip(oneLine(storable(text)), 200);

/** Holds a result to what an answer can keep. Text that is too long to show is kept whole, as a file. */
export function keptParts(parts: (Part | NewFile)[]): (Part | NewFile)[] {
  const left = { characters: MOST.characters, bytes: LIMITS.toolFileBytes };
  const withinBytes = (file: NewFile): Part | NewFile => {
    const name = short(file.name);
    if (file.content.length > left.bytes)
      return {
        type: "text",
        text: `${name} was left out: a result can hold ${sizeOf(LIMITS.toolFileBytes)} of files.`,
      };
    left.bytes -= file.content.length;
    return { ...file, name };
  };
  const kept = parts.slice(0, MOST.parts).flatMap((part): (Part | NewFile)[] => {
    if (part.type === "file" || part.type === "figure") return [part];
    if (part.type === "new-file") return [withinBytes(part)];
    if (part.type === "link") {
      const uri = clip(storable(part.uri), 2_000);
      return [{ type: "link", uri, name: short(part.name), description: short(part.description ?? "") }];
    }
    const whole = part.type === "text" ? storable(part.text) : part.json;
    const name = part.type === "text" && part.name ? short(part.name) : undefined;
    const room = Math.max(left.characters, 200);
    left.characters -= whole.length;
    if (whole.length <= room) return [part.type === "text" ? { type: "text", text: whole, name } : part];
    const [fileName, mime] = part.type === "text" ? ["result.txt", "text/plain"] : ["result.json", "application/json"];
    return [
      { type: "text", text: clip(whole, Math.min(room, 2_000)), name },
      withinBytes({ type: "new-file", name: fileName, mime, content: Buffer.from(whole) }),
    ];
  });
  const more = parts.length - MOST.parts;
  return more > 0
    ? [...kept, { type: "text", text: `${count(more, "more piece")} of this result did not fit.` }]
    : kept;
}
