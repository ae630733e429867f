import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, it } from "vitest";
import { isCostly, parseBlocks } from "@/lib/language/markdown";
import { asText, inertPieces, textPieces } from "@/lib/runs/inert-markdown";
import { citationsIn } from "@/lib/turn/evidence/citations";

const inert = (markdown) => [...inertPieces(markdown)].join("");
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const textsOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" }).map((parts) => parts.join(""));
const MARKS = ["<b>", "<div>", "<!--", "![a](b)", "[c](javascript:d)", "[1]: https://x.example", "[1]", "![1]"];
const FRAMES = [
  "`",
  "```",
  "~~~",
  "\\",
  "\n",
  "\n\n",
  "> ",
  "- ",
  "1. ",
  "!",
  " ",
  "    ",
  "# ",
  "## Footnote",
  "===",
  "---",
  "*a*",
  "&amp;",
  "x",
];

it("leaves nothing in an answer that loads, runs, defines a link or passes for a speaker", () => {
  const isActive = ({ type, url = "", depth = 3 }) =>
    /^(html|image|definition)/.test(type) || /^javascript/.test(url) || depth < 3;
  fc.assert(
    fc.property(textsOf(...MARKS, ...FRAMES), (text) => {
      const nodes = nodesOf(fromMarkdown(`${inert(text).trimEnd()}\n\n## Next`));
      expect(nodes.filter(isActive).map((node) => node.children?.[0]?.value)).toEqual(["Next"]);
    }),
    { seed: 5, numRuns: 3_000 },
  );
  const ordinary = "### Plan\n\n`<b>` and [a link](https://x.example)\n\n```html\n<b>\n\n# x\n```\n";
  expect(inert(ordinary)).toBe(ordinary);
});

it("keeps a person's text as text, with all of its characters", () => {
  fc.assert(
    fc.property(textsOf(...MARKS, ...FRAMES), (text) => {
      const nodes = nodesOf(fromMarkdown(asText(text)));
      expect(nodes.filter(({ type }) => !["root", "paragraph", "text", "break"].includes(type))).toEqual([]);
      expect(
        nodes
          .map(({ value = "" }) => value)
          .join("")
          .replace(/\s/g, ""),
      ).toBe(text.replace(/\s/g, ""));
    }),
    { seed: 5, numRuns: 1_000 },
  );
});

it("keeps long code whole, in a fence that it cannot close", () => {
  const code = "<b> ```\n\n[x]\n".repeat(2_000).trim();
  expect(fromMarkdown(inert(`~~~html\n${code}\n~~~\n\nAfter.`)).children).toMatchObject([
    { type: "code", lang: "html", value: code },
    { type: "paragraph" },
  ]);
});

it.each([">".repeat(100_000), "[".repeat(100_000), "The fee is due [1]. ".repeat(2_000)])(
  "gives the parser only bounded pieces (%#)",
  (text) => {
    const blocks = parseBlocks(text);
    expect([blocks.some((block) => isCostly(block.text)), blocks.map((block) => block.text).join("") === text]).toEqual(
      [false, true],
    );
    expect(citationsIn(text, 1, blocks)).toHaveLength(text.includes("[1]") ? 2_000 : 0);
  },
);

it("escapes a person's long text in short pieces, as it would whole", () => {
  const text = "<b>&amp;</b>\n# [1]: x\n".repeat(2_000);
  const pieces = [...textPieces(text)];
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(4_000);
  expect(pieces.join("")).toBe(asText(text));
});
