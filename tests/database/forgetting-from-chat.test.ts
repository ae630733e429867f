import { buffer } from "node:stream/consumers";
import { beforeEach, describe, expect, it } from "vitest";
import { exportProfile } from "@/lib/lifecycle/archive/export";
import { deleteThread } from "@/lib/lifecycle/erasure";
import { importHistory } from "@/lib/lifecycle/import/import";
import { forgetMemory } from "@/lib/memory/forget";
import { propose } from "@/lib/memory/keeper";
import { addMemory, editMemory, getMemory, listMemories, shareMemory } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { settleForgetting } from "@/lib/memory/undo-forgetting";
import { upload } from "../support/exports";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { contents, saying } from "../support/memory";
import { newTeam } from "../support/spaces";

runFootnote();
beforeEach(() => configure());

const recalled = async (actor, query) => (await recall(actor, { query })).map(({ text }) => text).join("\n");
const idOf = async (actor, q) => (await listMemories(actor, { q }))[0].id;

describe("a request to forget", () => {
  it("that only touches on a memory shows it, and waits for a yes", async () => {
    const thread = await saying(["My sister lives in Paris."]);
    expect(await thread.say("Forget about Paris.")).toMatchObject({
      text: expect.stringContaining("forgotten nothing yet"),
      sources: [{ text: "My sister lives in Paris." }],
    });
    await thread.say("no");
    await thread.say("yes");
    expect(await contents(thread.actor)).toEqual(["My sister lives in Paris."]);
    await thread.say("Forget about Paris.");
    await thread.say("Yes please");
    await idle();
    expect([await contents(thread.actor, "all"), await recalled(thread.actor, "sister in Paris")]).toEqual([
      [],
      expect.not.stringContaining("Paris"),
    ]);
  });

  it.each([
    ["My phone number is 07700 900123.", "Delete my phone number from your memory"],
    ["I work at Quillon.", "Forget where I work"],
    ["I like olives.", "Please forget that I like olives"],
  ])("that names %j forgets it at once, and can be undone", async (fact, request) => {
    const thread = await saying([fact, "I play the oboe."]);
    const before = await getMemory(thread.actor, await idOf(thread.actor, fact));
    expect((await thread.say(request)).text).toContain("I’ve forgotten that");
    expect(await contents(thread.actor, "all")).toEqual(["I play the oboe."]);
    await thread.say("Undo");
    await idle();
    expect(await getMemory(thread.actor, before.id)).toMatchObject({ content: fact, source: before.source });
    expect((await recall(thread.actor, { query: fact })).filter(({ text }) => text === fact)).toHaveLength(2);
  });

  it.each([
    ["Forget where I work", []],
    ["Forget that I worked at Quillon", ["Norvik has taken me on."]],
  ])("such as %j, after a change told in other words, leaves %j", async (request, left) => {
    const { actor } = await saying(["I work at Quillon."]);
    const replaces = await idOf(actor, "Quillon");
    await propose(actor, { kind: "general", content: "Norvik has taken me on.", replaces, origin: "explicit" });
    expect(await contents(actor, "superseded")).toEqual(["I work at Quillon."]);
    await saying([request, "yes"], actor);
    expect(await contents(actor, "all")).toEqual(left);
  });

  it("leaves nothing to undo once the time is over", async () => {
    const thread = await saying(["I work at Quillon.", "Forget where I work"]);
    const [{ id }] = await sql`select id from forgettings where profile_id = ${thread.actor.profileId}`;
    await settleForgetting(thread.actor, id);
    expect((await thread.say("undo")).text).toContain("too late");
    expect(await contents(thread.actor, "all")).toEqual([]);
  });

  it("for everything waits for a yes, and then leaves nothing to recall", async () => {
    const { actor } = await saying(["I work at Quillon.", "I play the oboe.", "The boiler rattled again on Tuesday"]);
    const thread = await saying(["Forget everything about me"], actor);
    expect(await contents(actor)).toHaveLength(2);
    await thread.say("yes");
    await idle();
    expect([await contents(actor, "all"), await recalled(actor, "Quillon oboe boiler")]).toEqual([[], ""]);
  });

  it("in a team thread never reaches what a teammate says of themselves", async () => {
    const { spaceId, ada, bo } = await newTeam();
    await addMemory(bo, { content: "I work at Quillon.", spaceId });
    await saying(["Forget where I work", "yes", "Forget everything about me", "yes"], ada, { spaceId });
    expect(await contents(bo)).toEqual(["I work at Quillon."]);
  });
});

describe("a forgotten fact does not return", () => {
  it("through Retry of its message", async () => {
    const thread = await saying(["I live in Tromsø"]);
    await forgetMemory(thread.actor, await idOf(thread.actor, "Tromsø"));
    await expect(thread.retry()).rejects.toMatchObject({ code: "conflict" });
  });

  it("through a message that tells it in other words", async () => {
    const { actor } = await saying([
      "Winters are long here in Tromsø, where my flat is",
      "Who founded the university of Tromsø?",
    ]);
    await saying(["ring me on 07700-900123 tomorrow"], actor);
    for (const content of ["I live in Tromsø.", "My phone number is 07700 900123."])
      await forgetMemory(actor, (await addMemory(actor, { content })).id);
    const left = await recalled(actor, "Tromsø flat, ring me");
    expect([/my flat|900123/.test(left), left.includes("university")]).toEqual([false, true]);
  });

  it("through an older archive, though it can be told again", async () => {
    const thread = await saying(["I live in Tromsø"]);
    const { actor } = thread;
    await addMemory(actor, { content: "My bank is Woodgrove." });
    const archive = await buffer((await exportProfile(actor)).content);
    for (const { id } of await listMemories(actor)) await forgetMemory(actor, id);
    await deleteThread(actor, thread.id);
    await importHistory(actor, upload(archive));
    await idle();
    expect([await contents(actor, "all"), await recalled(actor, "Tromsø")]).toEqual([[], ""]);
    await saying(["I live in Tromsø"], actor);
    expect(await contents(actor)).toEqual(["I live in Tromsø."]);
  });

  it("through an import of what was said before", async () => {
    const actor = await newActor();
    await forgetMemory(actor, (await addMemory(actor, { content: "I live in Tromsø." })).id);
    const messages = [{ role: "user", text: "I'm based in Tromsø.", at: "2024-01-01T10:00:00Z" }];
    await importHistory(actor, upload({ threads: [{ messages }] }));
    await idle();
    expect([await contents(actor, "all"), await recalled(actor, "Tromsø")]).toEqual([[], ""]);
  });
});

describe("a shared copy", () => {
  async function shared() {
    const team = await newTeam();
    const { id } = await addMemory(team.ada, { content: "I live in Ghent." });
    await shareMemory(team.ada, id, { spaceId: team.spaceId });
    return { ...team, id };
  }

  it("is offered when its original is forgotten, in chat and by the API", async () => {
    const { ada, bo } = await shared();
    const thread = await newThread(ada);
    expect((await thread.say("Forget where I live")).text).toContain("also shared this with Harbour");
    expect(await contents(bo)).toHaveLength(1);
    await thread.say("yes");
    expect(await contents(bo)).toEqual([]);

    const other = await shared();
    expect((await getMemory(other.ada, other.id)).copies).toMatchObject([{ space: "Harbour" }]);
    await forgetMemory(other.ada, other.id, { copies: "forget" });
    expect(await contents(other.bo)).toEqual([]);
  });

  it("is offered its original's correction, which nobody else sees until it is kept", async () => {
    const { ada, bo } = await shared();
    await saying(["I moved to Porto."], ada);
    expect(await contents(bo, "all")).toEqual(["I live in Ghent."]);
    const [offer] = await listMemories(ada, { status: "review" });
    expect(offer).toMatchObject({ content: "I moved to Porto.", replaces: "I live in Ghent." });
    await editMemory(ada, offer.id, {});
    expect(await contents(bo)).toEqual(["I moved to Porto."]);
  });
});
