import { tmpdir } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { sizeOf } from "@/lib/limits";
import { clip, count, oneLine, storable } from "@/lib/text";
import type { Python } from "./find-python";
import type { Limits } from "./limits";
import type { Ending } from "./run";
import { privateFolders } from "./view";

export function describeLimit(limit: keyof Limits, limits: Limits): string {
  const reasons: Record<keyof Limits, string> = {
    seconds: `did not finish within ${count(limits.seconds, "second")}. Make it shorter or simpler`,
    memoryBytes: `needed more than ${sizeOf(limits.memoryBytes)} of memory. Use fewer or smaller objects`,
    tasks: `ran more than ${limits.tasks} processes and threads. Start none`,
    folderBytes: `wrote more than ${sizeOf(limits.folderBytes)} of files. Make it shorter, and write none`,
    files: `made more than ${count(limits.files, "file")}. Make it shorter, and write none`,
    printedBytes: `printed more than ${sizeOf(limits.printedBytes)}. Print nothing`,
    resultBytes: `came to more than ${sizeOf(limits.resultBytes)}. Make it shorter, or move less at once`,
  };
  return `The scene ${reasons[limit]}.`;
}

/** One plain line that does not say where things are on this machine, since it goes to a model's provider. */
function plain(text: string, python: Python): string {
  const folders = [...python.libraries, python.prefix, python.basePrefix, ...privateFolders(), tmpdir()]
    .filter((folder) => folder.length > 1)
    .sort((a, b) => b.length - a.length);
  const bare = stripVTControlCharacters(storable(text)).replace(/[\p{Cc}\u2500-\u257f]/gu, " ");
  return oneLine(folders.reduce((rest, folder) => rest.replaceAll(folder, "…"), bare));
}

const NO_LATEX =
  "LaTeX is not installed. Use Text, with Unicode for symbols, in place of Tex, MathTex and Title. Axis numbers and labels, DecimalNumber, Matrix and Brace labels need LaTeX too.";

/** `lines` are the scene's own, from the innermost call outwards. */
export function describeError(
  { error, lines }: { error: string; lines: [number, string][] },
  python: Python,
  limits: Limits,
): string {
  let message = clip(plain(error, python), 600);
  if (/^FileNotFoundError: .*'(\w*latex|dvisvgm)'/.test(error)) message = NO_LATEX;
  if (/^[\w.]*MemoryError\b/.test(error)) message = describeLimit("memoryBytes", limits);
  if (/^[\w.]+: \[Errno 2[78]\]/.test(error)) message = describeLimit("folderBytes", limits);
  const places = lines.map(
    ([number, line], index) =>
      `${index ? "Called from line" : "Line"} ${number}: ${clip(oneLine(storable(line)), 160)}`,
  );
  return [message, ...places].join("\n");
}

export function describeCrash({ status, printed }: Ending, python: Python): string {
  const last = plain(printed.trimEnd().split("\n").slice(-3).join("\n"), python);
  const how = status === null ? "was killed" : `ended with status ${status}`;
  return `Python ${how} before the scene was rendered.${last && ` It last printed: ${clip(last, 400)}`}`;
}
