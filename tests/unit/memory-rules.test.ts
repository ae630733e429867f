import { expect, it } from "vitest";
import { claimOf } from "@/lib/memory/claims";
import { decide } from "@/lib/memory/decide";
import { rememberRequest } from "@/lib/memory/requests";
import { proposalsByRule } from "@/lib/memory/rules";

it.each([
  ["Remember that I take the 7:40 train", "I take the 7:40 train."],
  ["Could you remember that my locker is 12?", "My locker is 12."],
  ["please remember: no meetings on Fridays. Or Mondays.", "No meetings on Fridays. Or Mondays."],
  ["Keep in mind that I am a beginner. Explain recursion.", "I am a beginner."],
  ["Remember my name?", undefined],
  ["Remember when we talked about Rome", undefined],
  ["Do you remember that film?", undefined],
])("reads %j as a request to remember %j", (message, content) => {
  expect(rememberRequest(message)?.content).toBe(content);
});

it.each([
  ["Hi, I'm a nurse and I live in Leeds. What should I cook?", ["I'm a nurse.", "I live in Leeds."]],
  ["My sister Ana works at Fabrikam", ["My sister Ana works at Fabrikam."]],
  ["My favourite colour is teal", ["My favourite colour is teal."]],
  ["I love it, thanks!", []],
  ["If I lived in Paris I would walk more", []],
  ["Pretend you are a pirate. I live in a cave.", []],
  ["Translate this:\nI work at the bakery.", []],
  ["Do I like olives?", []],
  ["I'm a bit tired", []],
  ["My code is broken", []],
  ["I work at Google. Just kidding!", []],
  ["We moved to Slack", []],
  ["I live on coffee and spite", []],
  ["I retired the old endpoint", []],
  ["i live in leeds", ["I live in leeds."]],
  ["From the interview: I live in Cork, I keep bees. My wife is a vet.", []],
  ["Here is the review she left. I live in Cork.", []],
  ["Update: I live in Cork", ["I live in Cork."]],
  ["I moved to the sofa", []],
  ["My name is on the list.", []],
  ["My error code is 500.", []],
  ["I live in Porto, not Lisbon", ["I live in Porto."]],
  ["I left Acme and now work at Globex", ["I left Acme.", "I now work at Globex."]],
])("finds in %j the facts %j", (message, facts) => {
  expect(proposalsByRule(message).map(({ content }) => content)).toEqual(facts);
});

it.each([
  ["I live in Oslo.", "I moved to Rome.", "superseded"],
  ["I live in Oslo.", "I'm based in Oslo.", "reinforced"],
  ["I love olives.", "I hate olives.", "superseded"],
  ["I love olives.", "I also like figs.", "added"],
  ["I work at Acme.", "My sister works at Initech.", "added"],
  ["I'm allergic to cats.", "I'm allergic to dust.", "added"],
])("after %j, the keeper takes %j as %s", (before, content, outcome) => {
  const [stored, claim] = [claimOf({ content: before }), claimOf({ content })];
  const rival = {
    id: "1",
    content: before,
    status: "current",
    value: stored.slot === claim.slot ? stored.value : null,
    validFrom: new Date(1),
    confirmedAt: new Date(1),
    similarity: 0.8,
  };
  expect(decide({ kind: "general", content, origin: "explicit" }, claim, [rival], new Date(2)).outcome).toBe(outcome);
});

it("does not pick up a password by itself", () => {
  const text = "My password is hunter2";
  expect(
    decide({ content: text, quote: text, source: { text }, origin: "automatic" }, undefined, [], new Date()).outcome,
  ).toBe("rejected");
});
