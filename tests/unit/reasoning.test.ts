import * as fc from "fast-check";
import { expect, it } from "vitest";
import { ReasoningSplitter } from "@/lib/models/reasoning";

function split(pieces, { whole = true, untagged = false } = {}) {
  const seen = { text: "", reasoning: "" };
  const splitter = new ReasoningSplitter(
    {
      text: (text) => Object.assign(seen, { text: seen.text + text }),
      reasoning: (text) => Object.assign(seen, { reasoning: seen.reasoning + text }),
      retract: () => Object.assign(seen, { text: "" }),
    },
    untagged,
  );
  for (const piece of pieces) splitter.push(piece);
  splitter.end(whole);
  return [seen.reasoning.trim(), seen.text.trim()];
}

const kept = (reply) => [reply, {}, ["", reply]];

it.each([
  ["\n<think>Oak or ash?</think>\nOak.", {}, ["Oak or ash?", "Oak."]],
  ["[THINK]Oak or ash?[/THINK]Oak.", {}, ["Oak or ash?", "Oak."]],
  ["<thought>Oak or ash?</thought>Oak.", {}, ["Oak or ash?", "Oak."]],
  ["Oak or ash?\n</think>\n\nOak.", {}, ["Oak or ash?", "Oak."]],
  ["Oak or ash?</think>\nOak.", {}, ["Oak or ash?", "Oak."]],
  ["Oak or ash?</think>Oak.", {}, ["Oak or ash?", "Oak."]],
  ["Oak or ash?\n</think>\n\nOak.", { untagged: true }, ["Oak or ash?", "Oak."]],
  [
    "<think>Which tag?</think>It ends with\n</think>\nas a rule.",
    {},
    ["Which tag?", "It ends with\n</think>\nas a rule."],
  ],
  ["<think>Oak.", {}, ["Oak.", "Oak."]],
  ["<think>Oak or", { whole: false }, ["Oak or", ""]],
  kept("It opens with `<think>` and closes with `</think>`. That is all."),
  kept("It opens with <think> and goes on."),
  kept('The closing tag is </think> or "</thought>".'),
  kept("For example:\n<think>\nhm\n</think>\nand then the answer."),
  kept("Strip this:\n```\n</think>\n```\nDone."),
  kept("<b>3 < 4</b> [1] <"),
  kept("[T"),
])("splits %j, however it arrives (%j)", (reply, options, expected) => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(reply.length)), (cuts) => {
      const ends = [...cuts.sort((a, b) => a - b), reply.length];
      expect(
        split(
          ends.map((end, index) => reply.slice(ends[index - 1] ?? 0, end)),
          options,
        ),
      ).toEqual(expected);
    }),
  );
});
