import type { Root } from "mdast";

/** What comes next can still change the last two blocks: a "2" may turn into the next item of the list above it. */
const OPEN_BLOCKS = 2;

/**
 * The pieces of a growing text that nothing can change any more, so that they are parsed and drawn once.
 * `earlier` is what this gave for the text before it grew, and is returned as it is if nothing more has settled.
 */
export function settledPieces(text: string, earlier: string[], parse: (markdown: string) => Root): string[] {
  const done = earlier.join("");
  if (!text.startsWith(done)) return settledPieces(text, [], parse);
  const rest = text.slice(done.length);
  const { children } = parse(rest);
  const offset = children.length > OPEN_BLOCKS ? children.at(-OPEN_BLOCKS)?.position?.start.offset : undefined;
  // The parser reads what directly follows indented code as if it interrupted a paragraph.
  const cut = offset && children.at(-OPEN_BLOCKS - 1)?.type !== "code" ? rest.lastIndexOf("\n", offset) + 1 : 0;
  return cut ? [...earlier, rest.slice(0, cut)] : earlier;
}
