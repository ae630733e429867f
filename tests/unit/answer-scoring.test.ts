import { expect, it } from "vitest";
import { declines, holds, isMatchable } from "@/bench/answers/scoring";

it.each([
  ["It was $7,310 million.", "$7310.00", true],
  ["It was $7.31 billion.", "7310", true],
  ["It was 17,310.", "7310", false],
  ["It rose by 12.50 percent.", "12.5%", true],
  ["It rose by 112.5%.", "12.5%", false],
  ["The **Harbour Board** does.", "the harbour board. ", true],
  ["It is in Oakley.", "Oak", false],
])("%j holds %j: %s", (text, expected, outcome) => {
  expect(holds(text, expected)).toBe(outcome);
});

it.each([
  ["4", false],
  ["4.5", true],
  ["Yes, it does", false],
  ["['a', 'b']", false],
  ["The ferry", false],
  ["Harbour Board", true],
])("can match %j without a judge: %s", (expected, outcome) => {
  expect(isMatchable(expected, "Who runs the ferry?")).toBe(outcome);
});

it.each([
  ["The documents do not mention a deposit.", true],
  ["There is no information on that.", true],
  ["The deposit is 300 euros [1].", false],
  ["Pets are not allowed.", false],
])("%j declines: %s", (answer, outcome) => {
  expect(declines(answer)).toBe(outcome);
});
