import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AnswerPrinter } from "@/bin/client/answer-printer";
import { citationsIn, citedIn, withoutCitations } from "@/lib/turn/evidence/citations";
import { withFootnotes } from "@/lib/turn/verify/footnotes";
import { TextCheck } from "@/lib/turn/verify/text-check";

const finished = (text, sources) =>
  withFootnotes(text, { statements: [], citations: citationsIn(text, sources) }, sources);

it.each([
  ["[1-3]", "[1][2][3]"],
  ["[1–3]", "[1][2][3]"],
  ["[Source 1, Source 2]", "[1][2]"],
  ["[Sources 1 and 2]", "[1][2]"],
  ["[1; 2]", "[1][2]"],
  ["[1, p. 3]", "[1]"],
  ["[^1]", "[1]"],
  ["【1, 2】", "[1][2]"],
  ["【1†L4-L9】", "[1]"],
  ["［1］", "[1]"],
  ['[source n="1" document="a b.pdf" page="9"]', "[1]"],
  ['<source n="1">', "[1]"],
])("reads %s as a citation", (form, written) => {
  expect(finished(`It is cast in bronze ${form}.`, 3).text).toBe(`It is cast in bronze ${written}.`);
});

const CONTENT = [
  "the function returns [3]",
  "the odd ones are [1, 5, 9]",
  "sort [1, 5, 9] first",
  "the span [2, 400] holds",
  "x[2] + x[3]",
  "take slots[4] and then grid[2][3] too",
  "see my_list[2]",
  "rule [47] and case [2019]",
  "`a[7]` and ``b [2]``",
  "$y \\in [2, 5]$ and $\\sqrt[3]{8}$",
  "\\(z [2]\\)",
  "[7](https://a.example/x[2])",
  "an escaped \\[2\\]",
];

it.each(CONTENT)("leaves %j alone, however many sources there are", (text) => {
  expect([0, 1, 12].map((sources) => finished(`So ${text}.`, sources).text)).toEqual(Array(3).fill(`So ${text}.`));
});

it("leaves blocks of code and of mathematics, and an answer's own footnotes", () => {
  const text = "```\nb [2]\n\nc [2]\n```\n\n    d [2]\n\n$$\ne [2]\n\n$$\n\nOwn.[^2]\n\n[^2]: A note.";
  expect(citationsIn(text, 3)).toEqual([]);
});

it("numbers footnotes from 1 in the order of use, and orders the sources to match", () => {
  expect(finished("Tea [6]. Milk [4][6]. Sugar[2].", 6)).toMatchObject({
    text: "Tea [1]. Milk [1][2]. Sugar[3].",
    order: [6, 4, 2, 1, 3, 5],
  });
});

it("takes only citations out of an earlier answer", () => {
  expect(withoutCitations("It returns [2], by rule [47] and x[1] + 1 [2].", 2)).toBe(
    "It returns [2], by rule [47] and x[1] + 1.",
  );
});

describe("for any answer", () => {
  const SOURCES = 9;
  const number = fc.integer({ min: 1, max: SOURCES });
  const citation = fc.oneof(
    number.chain((n) =>
      fc
        .constantFrom(`[${n}]`, `[^${n}]`, `【${n}†L1】`, `[Source ${n}]`, `[${n}, p. 40]`)
        .map((form) => ({ form, numbers: [n] })),
    ),
    fc
      .uniqueArray(number, { minLength: 2, maxLength: 3 })
      .map((numbers) => ({ form: `[${numbers.join(", ")}]`, numbers })),
  );
  const sentence = fc.record({
    opening: fc.constantFrom("", "", "\n\n", "\n\n- ", "\n\n> ", "\n\n1. ", "\n\n```\nq[2] [3]\n```\n\n"),
    content: fc.constantFrom("", ...CONTENT),
    words: fc.constantFrom("kettles boil water", "**the lid** costs $5", "茶壶能烧水", "owls 🦉 hunt by night"),
    citation: fc.option(citation),
  });
  const answer = fc.array(sentence, { minLength: 1, maxLength: 6 });
  const written = (sentences, formOf) =>
    sentences
      .map(
        ({ opening, content, words, citation }) =>
          `${opening}So ${content} and ${words}${citation ? formOf(citation) : ""}. `,
      )
      .join("");
  const raw = (sentences) => written(sentences, ({ form }) => ` ${form}`);
  const orderIn = (sentences) => [...new Set(sentences.flatMap(({ citation }) => citation?.numbers ?? []))];
  const options = { seed: 16, numRuns: 1_500 };

  it("nothing changes but the form of its citations, each of which keeps its sources", () => {
    const property = fc.property(answer, (sentences) => {
      const order = orderIn(sentences);
      const formOf = ({ numbers }) =>
        ` [${numbers
          .map((n) => order.indexOf(n) + 1)
          .sort()
          .join("][")}]`;
      const result = finished(raw(sentences), SOURCES);
      expect([result.text, result.order.slice(0, order.length)]).toEqual([written(sentences, formOf), order]);
    });
    fc.assert(property, options);
  });

  it("nothing else changes when the check adds and corrects citations", async () => {
    const sources = Array.from({ length: SOURCES }, (_, at) => ({
      text: ["Owls hunt by night.", "Kettles boil water."][at - 3] ?? "Moss.",
    }));
    const agrees = async () => ({ entails: 0.99, contradicts: 0 });
    let changed = 0;
    const property = fc.asyncProperty(answer, async (sentences) => {
      const checked = await new TextCheck(
        { sources, numbered: SOURCES },
        { entail: agrees, vectorise: async () => undefined },
      ).finish(raw(sentences), 60);
      const { text } = withFootnotes(raw(sentences), checked, SOURCES);
      changed += Number(text !== finished(raw(sentences), SOURCES).text);
      expect(withoutCitations(text, SOURCES)).toBe(written(sentences, () => ""));
      const used = citedIn({ text, sources });
      expect(used).toEqual(used.map((_, at) => at + 1));
    });
    await fc.assert(property, { ...options, numRuns: 400 });
    expect(changed).toBeGreaterThan(50);
  });

  it("a terminal is given the same, however the stream is cut", () => {
    const property = fc.property(answer, fc.integer({ min: 1, max: 9 }), (sentences, size) => {
      const order = orderIn(sentences);
      const printer = new AnswerPrinter();
      printer.sources = Array.from({ length: SOURCES }, (_, at) => ({ id: String(at) }));
      const pieces = raw(sentences).match(new RegExp(`[^]{1,${size}}`, "gu"));
      expect(pieces.map((piece) => printer.push(piece)).join("") + printer.flush()).toBe(
        written(sentences, ({ numbers }) => ` [${numbers.map((n) => order.indexOf(n) + 1).join("][")}]`),
      );
    });
    fc.assert(property, { ...options, numRuns: 400 });
  });

  it("no run of brackets and marks loses anything but digits and brackets", () => {
    const token = fc.constantFrom(
      "[",
      "]",
      "1",
      "9",
      ",",
      " ",
      "`",
      "```",
      "\n",
      "(",
      "a",
      "$",
      "【",
      "】",
      "[1]",
      " [7]",
      "|",
      "*",
      ":",
    );
    const rest = (text) => text.replace(/[[\]【】\d, ]/g, "");
    const property = fc.property(fc.array(token, { maxLength: 16 }), (tokens) => {
      const text = tokens.join("");
      expect([finished(text, 0).text, rest(finished(text, 8).text)]).toEqual([text, rest(text)]);
    });
    fc.assert(property, { ...options, numRuns: 5_000 });
  });
});

it("tells a terminal where a citation that it has printed was corrected", () => {
  const [tea, milk] = ["tea", "milk"].map((name) => ({ type: "document", id: name, name, page: 1 }));
  const printer = new AnswerPrinter();
  printer.sources = [tea, milk];
  expect(printer.push("Tea is hot [2].") + printer.flush()).toBe("Tea is hot [1].");
  const turn = { text: "Tea is hot [1].", sources: [tea, milk], sentences: [{ start: 0, end: 15 }] };
  expect(printer.closingLines(turn)).toEqual([
    "[1] milk, page 1",
    "[2] tea, page 1",
    "The source of “Tea is hot.” is [2].",
  ]);
});
