import * as fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { addMemory, editMemory, getMemory, listMemories } from "@/lib/memory/memories";
import { configure, newActor, runFootnote } from "../support/in-process";

runFootnote();
beforeEach(() => configure());

const contents = async (actor, status) => (await listMemories(actor, { status })).map(({ content }) => content);
async function told(...statements) {
  const actor = await newActor();
  for (const content of statements) await addMemory(actor, { content });
  return actor;
}

describe("whatever is proposed, in whatever order and however often", () => {
  const FACTS = {
    home: { values: ["Ghent", "Porto", "Tartu"], wordings: ["I live in %.", "I'm based in %", "i live in %!"] },
    job: { values: ["Fabrikam", "Contoso", "Tailspin"], wordings: ["I work at %.", "I work for %"] },
    hobby: { values: ["stamps", "fossils"], wordings: ["I collect %.", "i collect %"] },
  };
  const proposal = fc
    .record({
      fact: fc.constantFrom(...Object.keys(FACTS)),
      value: fc.nat(),
      wording: fc.nat(),
      day: fc.integer({ min: 1, max: 28 }),
    })
    .map(({ fact, day, ...picks }) => {
      const { values, wordings } = FACTS[fact];
      const value = values[picks.value % values.length];
      return { fact, value, content: wordings[picks.wording % wordings.length].replace("%", value), day };
    });
  // No two are said at the same moment, so that "the latest" has one meaning.
  const proposals = fc
    .array(proposal, { minLength: 2, maxLength: 9 })
    .map((all) => all.map((one, index) => ({ ...one, at: new Date(2024, 0, one.day, index) })));
  const holds = (memory, value) => memory.content.includes(value);
  const check = (property) =>
    fc.assert(
      fc.asyncProperty(proposals, async (all) => {
        const actor = await newActor();
        const send = (some) => Promise.all(some.map(({ content, at }) => addMemory(actor, { content }, at)));
        await property(all, send, () => listMemories(actor, { status: "all" }), actor);
      }),
      // A race does not repeat itself, so shrinking one would not end.
      { seed: 20_261_225, numRuns: 15, endOnFailure: true },
    );

  it("concurrent and repeated proposals make no duplicates", () =>
    check(async (all, send, stored) => {
      await send([...all, ...all]);
      const once = await stored();
      expect(once.length).toBeLessThanOrEqual(all.length);
      for (const { value } of all)
        expect(once.filter((memory) => memory.status === "current" && holds(memory, value)).length).toBeLessThan(2);
      await send(all);
      expect((await stored()).map(({ id }) => id).sort()).toEqual(once.map(({ id }) => id).sort());
    }));

  it("a single-valued fact has one current value, which is the latest said", () =>
    check(async (all, send, stored) => {
      await send(all);
      const current = (await stored()).filter(({ status }) => status === "current");
      for (const [fact, said] of Map.groupBy(all, (one) => one.fact)) {
        const standing = FACTS[fact].values.flatMap((value) =>
          current.filter((memory) => holds(memory, value)).map(() => value),
        );
        const latest = said.toSorted((a, b) => b.at - a.at)[0].value;
        expect(standing.sort()).toEqual(
          fact === "hobby" ? [...new Set(said.map(({ value }) => value))].sort() : [latest],
        );
      }
    }));

  it("history is never lost: every value said is current, or in the history of what is", () =>
    check(async (all, send, stored, actor) => {
      await send(all.slice(0, 4));
      const early = await stored();
      await send(all.slice(4));
      const current = await Promise.all((await listMemories(actor)).map(({ id }) => getMemory(actor, id)));
      const history = current.flatMap((memory) => memory.history);
      const reachable = [...current, ...history];
      for (const { value } of all)
        expect(
          reachable.some((memory) => holds(memory, value)),
          value,
        ).toBe(true);
      for (const { id, content } of early) expect(reachable.find((memory) => memory.id === id)?.content).toBe(content);
      for (const { validFrom, validTo } of history) expect(+validTo).toBeGreaterThanOrEqual(+validFrom);
    }));
});

it("adds nothing for a repeat of a value that an older statement has since been put in the middle of", async () => {
  const actor = await newActor();
  for (const [town, day] of [
    ["Ghent", 1],
    ["Ghent", 5],
    ["Porto", 3],
    ["Ghent", 1],
  ])
    await addMemory(actor, { content: `I live in ${town}.` }, new Date(2024, 0, day));
  expect([await contents(actor), await contents(actor, "superseded")]).toEqual([
    ["I live in Ghent."],
    ["I live in Porto."],
  ]);
});

it("M3: corrected twice, the last value stands, and a second liking replaces nothing", async () => {
  const actor = await told(
    "My favourite colour is teal.",
    "My favourite colour is ochre.",
    "My favourite colour is plum.",
    "I love olives.",
    "I hate olives.",
    "I also like figs.",
  );
  expect((await contents(actor)).sort()).toEqual([
    "I also like figs.",
    "I hate olives.",
    "My favourite colour is plum.",
  ]);
  const [plum] = await listMemories(actor, { q: "colour PLUM" });
  expect((await getMemory(actor, plum.id)).history.map(({ content }) => content)).toEqual([
    "My favourite colour is ochre.",
    "My favourite colour is teal.",
  ]);
});

it.each([
  [
    [
      "I am allergic to kiwi.",
      "I have a kiwi allergy.",
      "Kiwi gives me an allergic reaction.",
      "i'm allergic to kiwis",
      "I suffer from an allergy to kiwi.",
    ],
  ],
  [["I live in Tartu.", "My home is in Tartu.", "Tartu is where I live.", "I'm based in Tartu.", "I reside in Tartu."]],
  [
    [
      "I prefer dark mode.",
      "I like dark mode.",
      "Dark mode is my preference.",
      "I'm a fan of dark mode.",
      "I like using dark mode.",
    ],
  ],
  [
    [
      "I am a vegetarian.",
      "I'm vegetarian.",
      "I follow a vegetarian diet.",
      "I eat vegetarian.",
      "My diet is vegetarian.",
    ],
  ],
  [
    [
      "I love hiking.",
      "I really enjoy hiking.",
      "Hiking is something I love.",
      "I enjoy going hiking.",
      "I am a big fan of hiking.",
    ],
  ],
  [
    [
      "My dog is called Biscuit.",
      "My dog's name is Biscuit.",
      "I have a dog named Biscuit.",
      "Biscuit is my dog.",
      "Biscuit is the name of my dog.",
    ],
  ],
  [
    [
      "I drink my coffee black.",
      "I take my coffee black.",
      "I like my coffee black.",
      "I always have my coffee black.",
      "I prefer black coffee.",
    ],
  ],
  [
    [
      "My favourite colour is teal.",
      "Teal is my favourite colour.",
      "My favorite color is teal.",
      "The colour I like best is teal.",
      "Teal is the colour I love most.",
    ],
  ],
  [
    [
      "I work at Contoso.",
      "Contoso is my employer.",
      "I'm employed by Contoso.",
      "I have a job at Contoso.",
      "My employer is Contoso.",
    ],
  ],
])("M4: five paraphrases make one memory: %j", async (wordings) => {
  expect(await listMemories(await told(...wordings))).toMatchObject([{ confirmations: 5 }]);
});

it.each([
  ["I run every morning.", "I run every evening."],
  ["I play tennis on Fridays.", "I play table tennis on Fridays."],
  ["I rent a flat in Lyon.", "I own a flat in Lyon."],
  ["I use C++.", "I use C#."],
  ["I love olives.", "I grow olives."],
  ["I live in Leeds.", "I work in Leeds."],
  ["I'm allergic to kiwi.", "My son is allergic to kiwi."],
  ["I drink coffee.", "I like coffee."],
])("keeps %j apart from %j", async (...statements) => {
  expect(await contents(await told(...statements))).toHaveLength(2);
});

it.each([
  ["I work at Fabrikam.", "I quit my job at Fabrikam."],
  ["I work at Fabrikam.", "I left Fabrikam."],
  ["I smoke.", "I quit smoking."],
  ["I don't drink coffee.", "I drink coffee again."],
  ["I work at Apple Bank.", "I work at Apple now."],
  ["My gate code is 1234 56.", "My gate code is 1234."],
  ["My rent is 900.", "My rent is 950."],
  ["I take 50 mg of sertraline.", "I take 100 mg of sertraline now."],
  ["My favourite language is C++.", "My favourite language is C#."],
  ["User lives in Ghent.", "I live in Porto."],
])("replaces %j with %j", async (before, after) => {
  const actor = await told(before, after);
  expect([await contents(actor), await contents(actor, "superseded")]).toEqual([[after], [before]]);
});

it("takes a role and its name for one person", async () => {
  const actor = await told("My sister is Mira.", "My sister works at Fabrikam.", "Mira works at Contoso.");
  expect(await contents(actor, "superseded")).toEqual(["My sister works at Fabrikam."]);
});

it("stores each kind's fields, and removes one that is set to null", async () => {
  const actor = await newActor();
  const episode = {
    observation: "The pump rattled",
    thoughts: "A loose mount",
    action: "Tightened it",
    result: "Quiet",
  };
  const { id } = await addMemory(actor, {
    kind: "episodic",
    content: "I fixed the pump.",
    ...episode,
    steps: ["not of this kind"],
  });
  expect((await getMemory(actor, id)).fields).toEqual(episode);
  expect((await editMemory(actor, id, { thoughts: null })).fields).toEqual({ ...episode, thoughts: undefined });
});
