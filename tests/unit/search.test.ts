import { expect, it } from "vitest";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { keep, verdictOf } from "@/lib/search/evaluator";

const LIMITS = { strong: 0.8, weak: 0.35, keep: 0.6 };

it.each([
  [[0.8, 0.6, 0.1], "strong", [0.8, 0.6]],
  [[0.2, 0.5, 0.35], "partial", [0.5, 0.35]],
  [[0.34], "weak", []],
  [[], "weak", []],
])("judges the scores %j as %s, and keeps %j", (scores, verdict, kept) => {
  const scored = scores.map((score) => ({ score }));
  expect(verdictOf(scored, LIMITS)).toBe(verdict);
  expect(keep(scored, LIMITS).map(({ score }) => score)).toEqual(kept);
});

it.each([
  ["descaled", "Descaling the kettle"],
  ["cafe", "Le Café"],
  ["1200", "Revenue was 1,200"],
  ["東京", "私は東京都に住む"],
  ["كتاب", "كِتَاب جديد"],
])("finds %j in %j", (query, text) => {
  const index = new Bm25Index().add("other", "Nothing of the kind, 200").add("wanted", text);
  expect(searchLexically([index], query)).toMatchObject([{ id: "wanted", coverage: 1 }]);
});

it("scores several indexes as it would one", () => {
  const texts = ["red kettle", "red red teapot and cups", "blue kettle"];
  const whole = texts.reduce((index, text) => index.add(text, text), new Bm25Index());
  expect(
    searchLexically(
      texts.map((text) => new Bm25Index().add(text, text)),
      "red kettle",
    ),
  ).toEqual(searchLexically([whole], "red kettle"));
});
