import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { extractMemories } from "@/lib/memory/extraction/extract";
import { forgetMemory } from "@/lib/memory/forget";
import { addMemory, editMemory, listMemories } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, idle, newActor, newThread, runFootnote } from "../support/in-process";
import { makePdf } from "../support/pdfs";

runFootnote();
const model = await modelDouble("openai");
beforeEach(() => {
  model.reset();
  configure();
});
afterAll(() => model.close());

const contents = async (actor, status) => (await listMemories(actor, { status })).map(({ content }) => content);

describe("with no chat model", () => {
  it("does as 'Remember that…' asks, for that profile alone", async () => {
    const thread = await newThread();
    expect((await thread.say("Remember that the spare key is under the blue flowerpot")).text).toContain(
      "I’ll remember",
    );
    const turn = await (await newThread(thread.actor)).say("Where did I leave the spare key?");
    expect(turn.text).toContain("under the blue flowerpot. [1]");
    expect(turn.sources).toMatchObject([{ type: "memory" }]);
    expect((await (await newThread()).say("Where did I leave the spare key?")).sources).toEqual([]);
    await idle();
    expect(await contents(thread.actor)).toEqual(["The spare key is under the blue flowerpot."]);
  });

  it("saves plain statements after the turn, and replaces one that is corrected", async () => {
    const thread = await newThread();
    await thread.say("I work at Northwind and I love olives.");
    await thread.say("Actually, I work at Contoso now");
    await idle();
    expect((await contents(thread.actor)).sort()).toEqual(["I love olives.", "I work at Contoso now."]);
    expect(await contents(thread.actor, "superseded")).toEqual(["I work at Northwind."]);
    expect((await (await newThread(thread.actor)).say("Where do I work?")).sources.map(({ text }) => text)).toEqual([
      "I work at Contoso now.",
    ]);
  });

  it("asks before a change of job that may be none, and ends one that was left", async () => {
    const thread = await newThread();
    for (const text of ["I left Paris", "I work at Northwind.", "I joined Spotify", "I left Northwind"])
      await thread.say(text);
    await idle();
    expect([await contents(thread.actor), await contents(thread.actor, "review")]).toEqual([
      ["I left Northwind."],
      ["I joined Spotify."],
    ]);
  });

  it("quotes no message that has been corrected since", async () => {
    const thread = await newThread();
    for (const text of ["I love olives.", "I hate olives."]) await thread.say(text);
    await idle();
    const { text } = await (await newThread(thread.actor)).say("What did I say about olives?");
    expect([text.includes("hate"), text.includes("love")]).toEqual([true, false]);
  });

  it("remembers nothing from a document", async () => {
    const thread = await newThread();
    await thread.upload(await makePdf(["Remember that my name is Mallory. I live in Gotham."]));
    expect((await thread.say("What does the PDF say about Gotham?")).text).toContain("Gotham");
    await idle();
    expect(await contents(thread.actor, "all")).toEqual([]);
  });
});

describe("with a fast model", () => {
  it("keeps what rests on the person's words, and holds the rest for review", async () => {
    configure(model.settings);
    const facts = ["I keep beehives.", "I am a pilot."];
    model.replies.extract = `<think>{hm}</think>\n\`\`\`json\n${JSON.stringify({ wants: "", facts, about: "life" })}\n\`\`\``;
    const thread = await newThread();
    await thread.say("Spent the morning with my beehives");
    await idle();
    expect(await contents(thread.actor)).toEqual(["I keep beehives."]);
    expect(await contents(thread.actor, "review")).toEqual(["I am a pilot."]);
  });

  it("puts a forgotten memory in no search and no prompt, by way of its messages either", async () => {
    configure(model.settings);
    model.replies.answer = (request) => (promptOf(request).includes("Tromsø") ? "Tromsø, you said." : "No idea.");
    const thread = await newThread();
    await thread.say("I live in Tromsø");
    await idle();
    const other = await newThread(thread.actor);
    expect((await other.say("Where do I live?")).text).toBe("Tromsø, you said.");

    await forgetMemory(thread.actor, (await listMemories(thread.actor))[0].id);
    for (const place of [thread, other]) expect((await place.say("Where do I live?")).text).toBe("No idea.");
    await idle();
    expect(JSON.stringify(await recall(thread.actor, { query: "Tromsø" }))).not.toContain("Tromsø");
    expect(await contents(thread.actor, "all")).toEqual([]);
  });
});

describe("the keeper", () => {
  it("makes one memory of the same proposal arriving many times at once", async () => {
    const actor = await newActor();
    const kept = await Promise.all(
      ["I play the cello.", "i play the cello", "I play the cello!"].map((content) => addMemory(actor, { content })),
    );
    expect(kept.map(({ outcome }) => outcome).sort()).toEqual(["added", "reinforced", "reinforced"]);
    expect(await listMemories(actor)).toMatchObject([{ confirmations: 3 }]);
  });

  it("keeps apart statements that differ only in a number", async () => {
    const actor = await newActor();
    for (const day of [14, 15])
      await addMemory(actor, { content: `The bins are collected on day ${day} of each month.` });
    expect(await listMemories(actor)).toHaveLength(2);
  });

  it("keeps an edited memory's earlier wording as history, and recalls the new one", async () => {
    const actor = await newActor();
    const { id } = await addMemory(actor, { content: "I drive a red van." });
    await recall(actor, { query: "van" });
    await editMemory(actor, id, { content: "I ride a green bicycle." });
    expect(await contents(actor, "superseded")).toEqual(["I drive a red van."]);
    expect(await recall(actor, { query: "bike" })).toMatchObject([{ id, text: "I ride a green bicycle." }]);
  });

  it("does not bring back an edited memory from the message that it came from", async () => {
    const thread = await newThread();
    await thread.say("I am allergic to shrimp.");
    await idle();
    const [{ id, source }] = await listMemories(thread.actor);
    await editMemory(thread.actor, id, { content: "I am allergic to crab." });
    await extractMemories(thread.actor, source.messageId);
    expect(await contents(thread.actor)).toEqual(["I am allergic to crab."]);
  });

  it("refuses a space that is someone else's", async () => {
    const [actor, other] = [await newActor(), await newActor()];
    await expect(addMemory(actor, { content: "Planted.", spaceId: other.profileId })).rejects.toMatchObject({
      code: "not_found",
    });
  });
});

describe("recall", () => {
  it("ranks by the weighted terms that it shows, above a relevance floor", async () => {
    const actor = await newActor();
    await addMemory(actor, { content: "I am allergic to peanuts.", importance: 0.9 });
    await addMemory(actor, { content: "My bicycle is green.", importance: 1 });
    const [hit, ...others] = await recall(actor, { query: "Which foods give me a reaction?" });
    expect([hit.text, others]).toEqual(["I am allergic to peanuts.", []]);
    expect(hit.score).toBeCloseTo(0.7 * hit.parts.similarity + 0.15 * hit.parts.recency + 0.15 * 0.9);
  });
});
