import * as fc from "fast-check";
import { expect, it } from "vitest";
import { CitationFilter } from "@/lib/turn/generate/citations";
import { attribute } from "@/lib/turn/verify/attribute";

function filtered(pieces, sources = 2) {
  const filter = new CitationFilter(sources);
  return pieces.map((piece) => filter.push(piece)).join("") + filter.flush();
}

it.each([
  ["Yes [1]. No [3].", "Yes [1]. No."],
  ["Both [1, 2] and [2,9].", "Both [1][2] and [2]."],
  ["So【2†L1-L4】 and [^1].", "So[2] and [1]."],
  ["In [2023], `a[7]` was [7](https://a.example).", "In [2023], `a[7]` was [7](https://a.example)."],
  ["```\nb[9]\n```\nc [9]", "```\nb[9]\n```\nc"],
  [
    'Yes. [source n="2" document="a b.pdf" page="9"] So <source n="1">, not `<source n="1">`.',
    'Yes. [2] So [1], not `<source n="1">`.',
  ],
  ["The list [10, 20, 30] stays.", "The list [10, 20, 30] stays."],
])("checks the citations in %j", (raw, checked) => {
  expect([filtered([raw]), filtered([...raw])]).toEqual([checked, checked]);
});

it("gives the same answer however the stream is cut", async () => {
  const token = fc.constantFrom("[", "]", "1", "9", ",", " ", "`", "```", "\n", "(", "a", "【", "】", "[1]", " [7]");
  const same = (tokens) => filtered([...tokens.join("")]) === filtered([tokens.join("")]);
  await fc.assert(fc.property(fc.array(token, { maxLength: 14 }), same), { seed: 1, numRuns: 20_000 });
});

it("cites for a model that did not, but only where a source has the sentence's words", () => {
  const sources = [{ text: "Kettles boil water." }, { text: "The warranty lasts three years from purchase." }];
  expect(attribute("The warranty lasts three years. Dragons are real.", sources)).toBe(
    "The warranty lasts three years. [2] Dragons are real.",
  );
  const asked = "What length of warranty is mentioned in the leaflet?";
  expect(attribute("The length of warranty mentioned in the leaflet is three years.", sources, asked)).toMatch(
    /\[2\]$/,
  );
  expect(attribute("The length of warranty mentioned in the leaflet is nine years.", sources, asked)).not.toContain(
    "[",
  );
  expect(attribute("Kettles boil water:\n", sources)).toBe("Kettles boil water:\n");
});

it("leaves indexes and footnotes in an answer that has no sources, and still drops its citations", () => {
  const text = "Use m[1][2] and argv[1].[^1] True [1].\n\n[^1]: A note.";
  expect(filtered([...text], 0)).toBe(text.replace(" [1]", ""));
});
