import type { Block } from "@/lib/documents/blocks";
import { codeBlocks } from "./code";
import { expandTabs, withPlainLines } from "./lines";
import { isProse, LIST_MARKER, unwrap } from "./wrapping";

const UNDERLINE = /^\s*([=~^*#-])\1{2,}$/;
const QUOTED = /^ ?>( ?>)*( |$)|^>+(?=\p{L})/u;
/** Spaces that line up columns. */
const ALIGNED = /\S {3,}\S/;

const indentOf = (line: string): number => line.search(/\S/);

/** Cuts before each line for which `begins` holds. */
function runsOf(lines: string[], begins: (line: string, before: string) => boolean): string[][] {
  const runs: string[][] = [];
  for (const [at, line] of lines.entries())
    if (!at || begins(line, lines[at - 1] ?? "")) runs.push([line]);
    else runs.at(-1)?.push(line);
  return runs;
}

/** Lines with cells between tabs, as a spreadsheet copies them. Tabs that only indent, or follow a list's number, make no table. */
function isTable(lines: string[]): boolean {
  const tabbed = lines.filter((line) => /\S *\t/.test(line) && !/^\s*([-*•]|\w{1,3}[.)])\t/.test(line));
  return (
    tabbed.length > 1 &&
    tabbed.length >= lines.length * 0.6 &&
    lines.filter((line) => line.startsWith("\t")).length < lines.length * 0.9
  );
}

function proseBlocks(lines: string[]): Block[] {
  // A wrapped line may begin with a dash or a number by chance. An item follows another, or the end of a sentence.
  let inList = LIST_MARKER.test(lines[0] ?? "");
  const runs = runsOf(lines, (line, before) => {
    const begins = LIST_MARKER.test(line) && (inList || before.length < 50 || /[.:;]$/.test(before));
    inList ||= begins;
    return begins;
  });
  const margin = indentOf(lines[0] ?? "");
  return runs.map((run) => {
    const text = unwrap(run)
      .map((line) => line.trim())
      .join("\n");
    const indent = LIST_MARKER.exec(run[0] ?? "")?.[1]?.length;
    if (indent === undefined) return { kind: "paragraph", text };
    return {
      kind: "item",
      level: indent > margin && LIST_MARKER.test(lines[0] ?? "") ? 2 : 1,
      text: text.replace(/\s+/, " "),
    };
  });
}

/** Of lines with no empty one among them. */
function blocksOfLines(raw: string[]): Block[] {
  if (isTable(raw)) return raw.map((text, at) => ({ kind: "row", text, ...(at ? {} : { opens: true }) }));
  const lines = raw.map((line) => expandTabs(line).trimEnd());
  const [title = "", rule = ""] = UNDERLINE.test(lines[0] ?? "") && lines.length === 3 ? lines.slice(1) : lines;
  if (
    UNDERLINE.test(rule) &&
    /\p{L}/u.test(title) &&
    !ALIGNED.test(title) &&
    Math.abs(rule.length - title.length) < 5
  ) {
    const rest = lines.slice(lines.indexOf(title) + 2);
    const heading: Block = { kind: "heading", level: rule.includes("=") ? 1 : 2, text: title.trim() };
    return rest.length ? [heading, ...proseBlocks(rest)] : [heading];
  }
  const text = lines.join("\n");
  const isAligned = lines.filter((line) => ALIGNED.test(line.replace(LIST_MARKER, ""))).length > lines.length / 2;
  const isIndented = lines.some((line) => indentOf(line) > 1);
  const isCode = isIndented && !LIST_MARKER.test(lines.at(-1) ?? "") && !isProse(text.replace(/\s+/g, " "));
  return (isAligned && lines.length > 1) || isCode ? codeBlocks(text) : proseBlocks(lines);
}

function blocksOfParagraphs(lines: string[]): Block[] {
  return runsOf(lines, (_, before) => !before.trim())
    .map((run) => run.filter((line) => line.trim()))
    .flatMap((run) => (run.length ? blocksOfLines(run) : []));
}

/** Plain text as people write it: paragraphs that may be wrapped, lists, underlined headings, tables, and lines quoted with ">". */
export function blocksOfText(text: string): Block[] {
  const depthOf = (line: string): number => QUOTED.exec(line)?.[0].replaceAll(" ", "").length ?? 0;
  const lines = withPlainLines(text).split("\n");
  return runsOf(lines, (line, before) => depthOf(line) !== depthOf(before)).flatMap((run) => {
    if (!depthOf(run[0] ?? "")) return blocksOfParagraphs(run);
    // The mark stays, since it tells a model that these are another's words.
    return blocksOfParagraphs(run.map((line) => line.replace(QUOTED, ""))).map(
      (block): Block => ({
        kind: "quote",
        text: `${">".repeat(depthOf(run[0] ?? ""))} ${expandTabs(block.text)}`,
      }),
    );
  });
}
