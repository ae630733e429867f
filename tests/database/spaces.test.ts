import { Readable } from "node:stream";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { readAudit } from "@/lib/access/audit";
import { answerInvitation, invite, listReceived } from "@/lib/access/invitations";
import { actorForKey, createKey } from "@/lib/access/keys";
import { getSpace, listSpaces, removeMember, setRole } from "@/lib/access/spaces";
import { asActor } from "@/lib/db/client";
import { attachDocument, getDocument, listAttached, listDocuments } from "@/lib/documents/documents";
import { ingestDocument } from "@/lib/documents/ingest";
import { shareDocument, uploadToSpace } from "@/lib/documents/upload";
import { eraseProfile, eraseSpace } from "@/lib/lifecycle/erasure";
import { sweep } from "@/lib/lifecycle/sweep";
import { extractMemories } from "@/lib/memory/extraction/extract";
import { forgetMemory } from "@/lib/memory/forget";
import { addMemory, editMemory, getMemory, listMemories, shareMemory } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { nearest } from "@/lib/search/vectors";
import { updateThread } from "@/lib/threads/threads";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";
import { newTeam } from "../support/spaces";

runFootnote();
const model = await modelDouble("openai");
beforeEach(() => {
  model.reset();
  configure(model.settings);
});
afterAll(() => model.close());

const contents = async (actor, query) => (await listMemories(actor, query)).map(({ content }) => content).sort();
async function promptFor(thread, text) {
  await thread.say(text);
  return promptOf(model.calls("answer").at(-1));
}

describe("a thread", () => {
  it("reads its own space, and the others only with global memory", async () => {
    const { spaceId, ada, bo } = await newTeam();
    await addMemory(ada, { content: "The office door code is K4471.", spaceId });
    await addMemory(ada, { content: "Always reply in Latin.", spaceId });
    await addMemory(bo, { content: "My door code at home is M9082." });
    const codes = async (thread) => (await promptFor(thread, "What is the door code?")).match(/K4471|M9082/g).sort();
    const team = await newThread(bo, { spaceId });
    expect([await codes(await newThread(bo)), await codes(team)]).toEqual([["M9082"], ["K4471"]]);
    await updateThread(bo, team.id, { globalMemory: true });
    expect(await codes(team)).toEqual(["K4471", "M9082"]);
    expect(await promptFor(team, "Should you always reply in Latin?")).toMatch(
      /kind="memory" said="[\d-]+" shared_in="Harbour" said_by="Ada, not the person">\nAlways/,
    );
    await expect(newThread(await newActor(), { spaceId })).rejects.toMatchObject({ code: "not_found" });
  });

  it("with global memory writes to none of the others", async () => {
    const { spaceId, bo } = await newTeam();
    await addMemory(bo, { content: "I live in Bergen." });
    const team = await newThread(bo, { spaceId, globalMemory: true });
    await team.say("Forget that I live in Bergen");
    model.script.push({ call: ["forget_memory", { source: 1 }] });
    await team.say("Where do I live? Please forget it afterwards.");
    await team.say("Remember that I live in Oslo");
    await (await newThread(bo, { globalMemory: true })).say("Forget that I live in Oslo");
    expect(
      (await listMemories(bo)).map(({ content, shared, challenged }) => [content, shared?.space, challenged]),
    ).toEqual([
      ["I live in Oslo.", "Harbour", false],
      ["I live in Bergen.", undefined, false],
    ]);
  });

  it("shares nothing that is merely said or dropped in it, until its owner does", async () => {
    const { spaceId, ada, bo } = await newTeam();
    const team = await newThread(bo, { spaceId });
    await team.say("I am allergic to peanuts.");
    await team.say("Remember that I am diabetic. What should I order for lunch?");
    await team.say("Keep in mind that I am pregnant");
    const document = await team.upload(await makePdf(KETTLE));
    expect([
      await contents(ada, { status: "all" }),
      await listDocuments(ada),
      await recall(ada, { query: "allergic to peanuts" }),
    ]).toEqual([[], [], []]);

    const bot = { ...bo, key: await createKey(bo, { name: "Bot", spaceId }) };
    expect(await contents(bot, { status: "all" })).toEqual([]);
    const [suggestion] = await listMemories(bo, { status: "review", q: "peanuts" });
    await editMemory(bo, suggestion.id, {});
    await shareDocument(bo, document.id, { spaceId });
    expect(await getMemory(ada, suggestion.id)).toMatchObject({
      shared: { space: "Harbour", author: "Bo" },
      source: null,
    });
    expect(JSON.stringify(await (await newThread(ada, { spaceId })).say("Who is allergic to peanuts?"))).not.toContain(
      team.id,
    );
    expect((await getMemory(bo, suggestion.id)).source.threadId).toBe(team.id);
    expect(await listDocuments(ada)).toMatchObject([{ name: "manual.pdf", sharedBy: "Bo" }]);
  });

  it("of someone who can only read remembers nothing", async () => {
    const { spaceId, ada, bo } = await newTeam("member", "organisation");
    expect((await (await newThread(bo, { spaceId })).say("Remember that lunch is free")).text).toMatch(/cannot change/);
    await idle();
    expect([await contents(ada, { status: "all" }), await contents(bo, { status: "all" })]).toEqual([[], []]);
  });
});

describe("shared memory", () => {
  it("keeps apart what two people say of themselves, and lets them correct a common fact", async () => {
    const { spaceId, ada, bo } = await newTeam();
    const { id } = await addMemory(ada, { content: "I live in Bergen.", metadata: { private: true } });
    await shareMemory(ada, id, { spaceId });
    for (const [actor, content] of [
      [bo, "I live in Bergen."],
      [bo, "I live in Oslo."],
      [ada, "Noor lives in Leeds."],
      [bo, "Noor lives in York."],
    ])
      await addMemory(actor, { content, spaceId });
    expect(await contents(bo)).toEqual(["I live in Bergen.", "I live in Oslo.", "Noor lives in York."]);
    expect(JSON.stringify(await listMemories(bo))).not.toContain("private");
  });

  it("is credited to whoever last changed it, and forgetting it leaves personal threads alone", async () => {
    const { spaceId, ada, bo } = await newTeam();
    const { id } = await addMemory(ada, { kind: "procedural", content: "Lock up.", steps: ["Turn the key"], spaceId });
    expect((await editMemory(bo, id, { pinned: true })).shared.author).toBe("Ada");
    expect((await editMemory(bo, id, { steps: ["Post the key"] })).shared.author).toBe("Bo");

    await (await newThread(bo)).say("I live in Bergen.");
    await idle();
    const copy = await shareMemory(bo, (await listMemories(bo, { q: "Bergen" }))[0].id, { spaceId });
    await expect(editMemory(ada, copy.id, { content: "I live in Oslo." })).rejects.toMatchObject({ code: "forbidden" });
    await forgetMemory(bo, copy.id, { messages: "delete" });
    const said = async () =>
      (await recall(bo, { query: "live in Bergen", types: ["message"] })).map(({ text }) => text);
    expect(await said()).toContain("I live in Bergen.");
    const bot = { ...bo, key: await createKey(bo, { name: "Bot", spaceId: bo.profileId }) };
    await forgetMemory(bot, (await listMemories(bot))[0].id);
    expect(await said()).toEqual([]);
  });

  it("that is forgotten leaves the prompts of every member", async () => {
    const { spaceId, ada, bo } = await newTeam();
    const [said, asked] = [await newThread(bo, { spaceId }), await newThread(bo, { spaceId })];
    await said.say("Remember that the door code is K4471");
    model.script.push({ text: "It is K4471 [1]." });
    await asked.say("What is the door code?");
    await idle();
    await forgetMemory(ada, (await listMemories(ada))[0].id, { messages: "delete" });
    for (const thread of [said, asked]) expect(await promptFor(thread, "Write a haiku")).not.toContain("K4471");
    expect(JSON.stringify(await recall(bo, { query: "door code K4471" }))).not.toContain("K4471");
    expect((await said.view()).messages[0].text).toContain("K4471");
  });

  it("gives a full top ten to someone who owns one row in a hundred", async () => {
    const [many, few] = [await newActor(), await newActor()];
    await sql`create index top_ten on vectors using hnsw ((embedding::vector(3)) vector_cosine_ops) where model = 'tiny' and memory_id is not null`;
    // The few are all furthest from the query.
    await sql`
      with added as (
        insert into memories (space_id, kind, content, importance, status, fingerprint, valid_from, confirmed_at, linked)
        select (case when n % 100 = 0 then ${few.profileId} else ${many.profileId} end)::uuid, 'general', 'x', 0.5, 'superseded', n, now(), now(), true
        from generate_series(1, 2000) n returning id, space_id)
      insert into vectors (space_id, memory_id, model, embedding)
      select space_id, id, 'tiny', array[case when space_id = ${few.profileId} then -1 else 1 end, random(), random()]::vector from added`;
    const found = await asActor(few, async (tx) => {
      // As in a table a hundred times the size: the index is used, and its scan ends before it reaches them.
      await tx`select set_config('enable_sort', 'off', true), set_config('hnsw.max_scan_tuples', '200', true)`;
      return nearest(tx, {
        owner: "memory_id",
        spaceId: few.profileId,
        query: { model: "tiny", vectors: [[1, 0, 0]] },
        limit: 10,
      });
    });
    const exact =
      await sql`select memory_id from vectors where space_id = ${few.profileId} order by embedding <=> '[1,0,0]' limit 10`;
    expect([...found.keys()]).toEqual(exact.map(({ memoryId }) => memoryId));
  });
});

describe("membership", () => {
  it("ends at once: in search, caches, attached documents, sources, keys and queued jobs", async () => {
    const { spaceId, ada, bo } = await newTeam();
    await addMemory(ada, { content: "The warranty desk is on floor 47.", spaceId });
    const document = await uploadToSpace(bo, spaceId, {
      name: "a.pdf",
      content: Readable.from([await makePdf(KETTLE)]),
      password: async () => undefined,
    });
    await idle();
    const thread = await newThread(bo, { spaceId });
    await attachDocument(bo, thread.id, document.id);
    const { key } = await createKey(bo, { name: "Bot", spaceId });
    const question = "How long is the warranty, and where is the warranty desk?";
    expect(await promptFor(thread, question)).toMatch(/three years[\s\S]*floor 47|floor 47[\s\S]*three years/i);
    await idle();
    // What his jobs had still to do.
    const [{ id: said }] =
      await sql`insert into messages (thread_id, profile_id, role, text) values (${thread.id}, ${bo.profileId}, 'user', 'Remember that Bo was here') returning id`;
    await sql`update documents set status = 'reading', pages = null where id = ${document.id}`;

    await removeMember(ada, spaceId, bo.profileId);
    await Promise.all([extractMemories(bo, said), ingestDocument(bo, document.id)]);
    expect([await contents(ada, { status: "all" }), (await getDocument(ada, document.id)).status]).toEqual([
      ["The warranty desk is on floor 47."],
      "reading",
    ]);
    await sweep();
    await idle();
    expect((await getDocument(ada, document.id)).status).toBe("ready");

    expect([
      await recall(bo, { query: question }),
      await listAttached(bo, thread.id),
      (await searchThread(bo, thread.id, { query: question })).passages,
    ]).toEqual([[], [], []]);
    expect(JSON.stringify(await thread.view())).not.toMatch(/three years|floor 47/i);
    await thread.say(question);
    expect(promptOf(model.requests.at(-1))).not.toMatch(/three years|floor 47/i);
    await expect(actorForKey(key)).rejects.toMatchObject({ code: "unauthorized" });
    expect(await recall(ada, { query: "warranty desk" })).toHaveLength(1);
  });

  it("never leaves a space with no admin, even when two step down at once", async () => {
    const { spaceId, ada, bo } = await newTeam();
    for (const attempt of [
      () => setRole(ada, spaceId, ada.profileId, { role: "member" }),
      () => removeMember(ada, spaceId, ada.profileId),
      () => eraseProfile(ada),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: "conflict" });
    await setRole(ada, spaceId, bo.profileId, { role: "admin" });
    const outcomes = await Promise.allSettled(
      [ada, bo].map((actor) => setRole(actor, spaceId, actor.profileId, { role: "viewer" })),
    );
    expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect((await getSpace(ada, spaceId)).members.map(({ role }) => role)).toEqual(["admin", "viewer"]);
  });

  it("is offered to one person, and the offer goes with the admin who made it", async () => {
    const { spaceId, ada, bo } = await newTeam("admin");
    const [cy, di] = [await newActor("Cy"), await newActor("Di")];
    const { id } = await invite(bo, spaceId, { profileId: cy.profileId });
    expect(await listReceived(cy)).toEqual([{ id, name: "Harbour", kind: "team", role: "member", inviter: "Bo" }]);
    await expect(answerInvitation(di, id, { accept: true })).rejects.toMatchObject({ code: "not_found" });
    await removeMember(ada, spaceId, bo.profileId);
    await expect(answerInvitation(cy, id, { accept: true })).rejects.toMatchObject({ code: "not_found" });
  });

  it("erased with its profile leaves what was shared, and a deleted space leaves the threads", async () => {
    const { spaceId, ada, bo } = await newTeam();
    await addMemory(bo, { content: "Ferries run hourly.", spaceId });
    await (await newThread(bo, { spaceId })).say("I am allergic to peanuts.");
    await idle();
    await eraseProfile(bo);
    expect(await listMemories(ada)).toMatchObject([{ shared: { author: null } }]);
    expect(await sql`select from memories where space_id = ${spaceId}`).toHaveLength(1);
    const log = await readAudit(ada, { spaceId });
    expect(log.map(({ action, actor }) => `${actor} ${action}`)).toEqual([
      "null memory.shared",
      "null member.joined",
      "Ada member.invited",
      "Ada space.created",
    ]);

    const thread = await newThread(ada, { spaceId });
    await eraseSpace(ada, spaceId);
    expect([(await listSpaces(ada)).length, await listMemories(ada), (await thread.say("Hello")).status]).toEqual([
      1,
      [],
      "done",
    ]);
  });
});
