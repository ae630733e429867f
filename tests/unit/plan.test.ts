import * as fc from "fast-check";
import { expect, it } from "vitest";
import { inSamplingOrder } from "@/lib/documents/sample";
import { planTurn } from "@/lib/modes/assistant/plan";
import { PLAIN_QUESTION } from "@/lib/turn/understand/understanding";

const plan = (changes) => {
  const { path, offer } = planTurn({ ...PLAIN_QUESTION, confidence: 1, verdict: null, hasModel: true, ...changes });
  return `${path} ${offer}`;
};
const SURE_OF_ITSELF = { route: "direct", confident: true };

it.each([
  [{}, "direct never"],
  [{ freshness: 0.4 }, "direct always"],
  [{ freshness: 0.8 }, "web never"],
  [{ freshness: 0.8, hasEvents: true }, "direct always"],
  [{ freshness: 0.8, tool: "asked" }, "direct unless-tool"],
  [{ gate: { route: "direct", confident: false } }, "web never"],
  [{ hasUnreadable: true, hasModel: false }, "direct never"],
  [{ verdict: "weak" }, "retrieve unless-strong"],
  [{ verdict: "weak", gate: SURE_OF_ITSELF }, "retrieve unless-strong"],
  [{ verdict: "weak", gate: SURE_OF_ITSELF, general: true }, "direct never"],
  [{ verdict: "weak", freshness: 1 }, "retrieve unless-strong"],
  [{ verdict: "weak", freshness: 1, general: true }, "web never"],
  [{ verdict: "weak", pointed: true }, "retrieve never"],
  [{ verdict: "weak", task: "write" }, "retrieve never"],
  [{ verdict: "weak", task: "write", general: true }, "direct never"],
  [{ verdict: "weak", task: "write", general: true, confidence: 0.8 }, "retrieve never"],
  [{ verdict: "strong", task: "personal" }, "retrieve never"],
  [{ verdict: "strong", task: "search", confidence: 0.7 }, "retrieve always"],
])("plans %j as %s", (situation, expected) => {
  expect(plan(situation)).toBe(expected);
});

it("never offers a search for writing, sums, small talk or a question that brings its own text", () => {
  const situation = fc.record({
    freshness: fc.double({ min: 0, max: 1, noNaN: true }),
    verdict: fc.constantFrom(null, "weak", "partial", "strong"),
    gate: fc.constantFrom(undefined, { route: "web", confident: true }),
    tool: fc.constantFrom(undefined, "asked", "possible"),
    general: fc.boolean(),
    hasModel: fc.boolean(),
  });
  const kind = fc.constantFrom({ task: "write" }, { task: "calculate" }, { task: "chat" }, { ownText: true });
  fc.assert(
    fc.property(situation, kind, (a, b) => void expect(plan({ ...a, ...b })).toMatch(/^(direct|retrieve) never$/)),
    { seed: 1, numRuns: 500 },
  );
});

it("samples every item once, and leaves no long gap among the first few", () => {
  for (let length = 0; length < 70; length++) {
    const items = Array.from({ length }, (_, at) => at);
    const order = inSamplingOrder(items);
    expect(order.toSorted((a, b) => a - b)).toEqual(items);
    const first = [...order.slice(0, 10), length].sort((a, b) => a - b);
    expect(Math.max(0, ...first.slice(1).map((item, at) => item - first[at]))).toBeLessThanOrEqual(
      Math.ceil(length / 4),
    );
  }
});
