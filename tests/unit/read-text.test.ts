import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cutLongBlock } from "@/lib/documents/readers/long-blocks";
import { LIMITS } from "@/lib/limits";
import { blocksIn, linesIn, partsOf } from "../support/read-file";

const PARAGRAPH =
  "The inspector visited the boathouse on Tuesday with Ada Lovelace. She found that the winch, which was fitted in 1998 by Harland and Sons, had rusted through. A new one must be in place before the winter, and the Harbour Trust will pay for it.";
const wrapped = (text, width, start = "") =>
  text
    .match(new RegExp(`\\S.{0,${width - 1}}(?= |$)`, "g"))
    .map((line) => start + line)
    .join("\n");

describe("plain text", () => {
  it("joins a paragraph that was wrapped at any usual width, with any line end", async () => {
    for (let width = 48; width <= 120; width++)
      for (const end of ["\n", "\r\n", "\r"])
        expect(await linesIn("a.txt", `${wrapped(PARAGRAPH, width, "   ")}\n\nNext.`.replaceAll("\n", end))).toEqual([
          PARAGRAPH,
          "Next.",
        ]);
  });

  it("joins Chinese without spaces", async () => {
    const text = "检查员星期二查看了船屋，发现绞盘已经严重锈蚀，必须在冬天到来之前更换，费用由港口信托基金支付。";
    expect(await linesIn("a.txt", `${text.slice(0, 30)}\n${text.slice(30)}`)).toEqual([text]);
  });

  it.each([
    ["an address", "Ada Lovelace\n12 St James’s Square\nLondon"],
    [
      "things to do",
      "Buy milk and bread for the weekend at the market\nCall the plumber about the sink in the kitchen",
    ],
    [
      "a log",
      "2026-03-03 12:00:01 INFO the server has started on port 80\n2026-03-03 12:00:02 WARN the disk is nearly full again.",
    ],
    [
      "a dialogue",
      "Ada: shall we order the new winch before the winter comes\nBob: yes, and the rope for it as well, if there is money.",
    ],
  ])("keeps the lines of %s", async (_, text) => {
    expect(await linesIn("a.txt", text)).toEqual([text]);
  });

  it("finds headings, lists, tables and quotations", async () => {
    const text = `Repairs\n=======\n\n1. The winch must be replaced before the winter by the\n   Harbour Trust\n2. Paint\n\nPart\tOld\tNew\nRope\t\t40\n\n${wrapped(PARAGRAPH, 70, "> ")}\n\nif (a) {\n\tb = c[0];\n}`;
    expect((await blocksIn("a.txt", text)).map(({ kind, text }) => [kind, text])).toEqual([
      ["heading", "Repairs"],
      ["item", "1. The winch must be replaced before the winter by the Harbour Trust"],
      ["item", "2. Paint"],
      ["row", "Part\tOld\tNew"],
      ["row", "Rope\t\t40"],
      ["quote", `> ${PARAGRAPH}`],
      ["code", "if (a) {\n    b = c[0];\n}"],
    ]);
  });

  it("loses no word and adds none, and leaves tabs only in rows", async () => {
    const piece = fc.constantFrom(
      "winch",
      "Harbour",
      "12",
      "rope.",
      "- ",
      "1. ",
      " ",
      " ",
      "    ",
      "\t",
      "\n",
      "\n\n",
      "(a)",
      PARAGRAPH.slice(0, 50),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 60, size: "max" }), async (pieces) => {
        const blocks = await blocksIn("a.txt", pieces.join(""));
        expect(
          blocks
            .map(({ text }) => text)
            .join("")
            .replace(/\s/g, ""),
        ).toBe(pieces.join("").replace(/\s/g, ""));
        expect(blocks.filter(({ kind, text }) => kind !== "row" && text.includes("\t"))).toEqual([]);
      }),
    );
  });
});

describe("source code and logs", () => {
  it("keeps lines and indentation, with spaces for tabs and no colour codes", async () => {
    expect(await blocksIn("a.go", "func f() {\r\n\tif a {\r\n\t\tb()\t// why\r\n\t}\r\n\r\n}\r\n")).toEqual([
      { kind: "code", text: "func f() {\n    if a {\n        b() // why\n    }\n\n}" },
    ]);
    expect(await linesIn("a.log", "\x1b[31mfailed\x1b[0m")).toEqual(["failed"]);
  });

  it("names each part of a long file after the lines that it holds", async () => {
    const lines = Array.from({ length: 5_000 }, (_, at) => (at % 7 === 3 ? "" : `\tentry ${at + 1}`));
    const parts = await partsOf("a.log", lines.join("\n"));
    expect(parts.length).toBeGreaterThan(2);
    for (const { label, blocks } of parts) {
      const [first, last] = label.match(/\d+/g).map(Number);
      expect(blocks.map(({ text }) => text).join("\n")).toBe(
        lines
          .slice(first - 1, last)
          .join("\n")
          .replaceAll("\t", "    "),
      );
    }
  });

  it.each(["a.js", "a.txt", "a.md", "a.html"])(
    "cuts one huge line of %s into short blocks, between characters",
    async (name) => {
      const line = "a😀".repeat(100_000);
      const lines = await linesIn(name, line);
      expect(lines.join("")).toBe(line);
      expect(lines.every((each) => each.length <= 5_000 && each.isWellFormed())).toBe(true);
    },
  );

  it("moves marks with the words of a block that is cut", () => {
    const text = `${"word ".repeat(1_500)}bold end`;
    const last = cutLongBlock({ kind: "paragraph", text, marks: [[7_500, 7_504, "bold"]] }).at(-1);
    expect(last.text.slice(...last.marks[0].slice(0, 2))).toBe("bold");
  });

  it("refuses a text past the limit before any of it is stored", async () => {
    await expect(partsOf("a.log", Buffer.alloc(LIMITS.fileCharacters + 1, "a"))).rejects.toThrow(
      /40,000,000 characters/,
    );
  });
});

describe("Markdown", () => {
  it("reads front matter, tables, lists, code and footnotes", async () => {
    const text = `---\ntitle: Repairs\ntags:\n  - boats\n---\n# Winch\n\nIt costs ~~£300~~ £400,\nfitted.[^a]\n\n3. Rope\n   - [x] ordered\n\n| Part | Old | New |\n|--|--|--|\n| Rope | | 40 |\n\n\`\`\`go\n\tx := a\n\`\`\`\n\n[^a]: With tax.\n\n[^b]: Never referred to.`;
    expect((await blocksIn("a.md", text)).map(({ kind, text }) => [kind, text])).toEqual([
      ["field", "title: Repairs"],
      ["field", "tags:\n  - boats"],
      ["heading", "Winch"],
      ["paragraph", "It costs £400, fitted.[footnote 1]"],
      ["item", "3. Rope"],
      ["item", "• [x] ordered"],
      ["row", "Part\tOld\tNew"],
      ["row", "Rope\t\t40"],
      ["code", "    x := a"],
      ["paragraph", "[^b] Never referred to."],
      ["note", "Footnote 1: With tax."],
    ]);
  });

  it("reads the text of its HTML, leaves out scripts, and keeps words that only look like tags", async () => {
    const text =
      "<script>steal()</script>\n\n<details><summary>More</summary>x<sup>2</sup></details>\n\nA List<String> in a <title> of <your name>, after <s>.\n\nThe end.";
    expect(await linesIn("a.md", text)).toEqual([
      "More",
      "x^2",
      "A List<String> in a <title> of <your name>, after <s>.",
      "The end.",
    ]);
  });
});
