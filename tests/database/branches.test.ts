import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { forgetMemory } from "@/lib/memory/forget";
import { addMemory, listMemories } from "@/lib/memory/memories";
import { sendMessage } from "@/lib/modes/turns";
import { switchBranch } from "@/lib/runs/branches";
import { awaitTurn } from "@/lib/runs/follow";
import { stopRun } from "@/lib/runs/stop";
import { exportThread } from "@/lib/runs/transcript";
import { modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { configure, idle, newActor, newThread, runFootnote } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();
const [model, search] = await Promise.all([modelDouble("groq"), searchDouble()]);
afterAll(() => Promise.all([model.close(), search.close()]));
beforeEach(() => {
  model.reset();
  search.requests.length = 0;
  configure({ ...model.settings, SEARXNG_URL: search.url, EMBEDDING_PROVIDER: "none" });
});

const lastPrompt = () => promptOf(model.calls("answer").at(-1));
const texts = async (thread, page) => (await thread.view(page)).messages.map(({ text }) => text);
const goTo = ({ actor, id }, messageId) => switchBranch(actor, id, { messageId });

/** A thread in which each message was answered in capitals. */
async function conversation(...messages) {
  const thread = await newThread();
  for (const text of messages) {
    model.script.push({ text: text.toUpperCase() });
    await thread.say(text);
  }
  return thread;
}

describe("editing", () => {
  it("makes a branch, only the current one feeds the prompt, and the other comes back whole", async () => {
    const thread = await conversation("Write of owls", "Write of herons", "Write of swifts");
    const before = (await thread.view()).messages;
    await thread.edit("Write of wrens", before[2].id);
    expect(lastPrompt()).toMatch(/owls[\s\S]*wrens/);
    expect(lastPrompt()).not.toMatch(/herons|swifts/i);
    const edited = (await thread.view()).messages;
    expect(edited.map(({ siblings }) => siblings)).toEqual([
      undefined,
      undefined,
      [before[2].id, edited[2].id],
      undefined,
    ]);

    await goTo(thread, before[2].id);
    expect(await texts(thread)).toEqual(before.map(({ text }) => text));
    await thread.say("Write of larks");
    expect(lastPrompt()).toMatch(/herons[\s\S]*swifts/);
    expect(lastPrompt()).not.toContain("wrens");
  });

  it("keeps a memory that only the other branch made out of this one, and not out of other threads", async () => {
    const thread = await conversation("My dog is called Biscuit.");
    await idle();
    await thread.edit("What is my dog called?", (await thread.view()).messages[0].id);
    expect(lastPrompt()).not.toContain("Biscuit");
    await (await newThread(thread.actor)).say("What is my dog called?");
    expect(lastPrompt()).toContain("Biscuit");
  });

  it("refuses an answer, and a message of another thread or person, and changes nothing", async () => {
    const [thread, other] = [await conversation("Write of owls"), await conversation("Write of herons")];
    const [[question, answer], [foreign]] = [(await thread.view()).messages, (await other.view()).messages];
    await expect(thread.edit("x", answer.id)).rejects.toMatchObject({ code: "invalid_request" });
    await expect(thread.retry(question.id)).rejects.toMatchObject({ code: "invalid_request" });
    const sibling = await newThread(thread.actor);
    for (const attempt of [
      () => thread.edit("x", foreign.id),
      () => sibling.edit("x", question.id),
      () => goTo(thread, foreign.id),
      () => goTo(thread, "x"),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: "not_found" });
    expect(await texts(thread)).toEqual(["Write of owls", "WRITE OF OWLS"]);
  });
});

describe("answering again", () => {
  it("works on an earlier answer, which sees nothing that came after it", async () => {
    const thread = await conversation("Write of owls", "Write of herons");
    const first = (await thread.view()).messages[1];
    model.script.push({ text: "Another." });
    await thread.retry(first.id);
    expect(lastPrompt()).not.toMatch(/OWLS|herons/);
    expect((await thread.view()).messages).toMatchObject([
      {},
      { text: "Another.", siblings: [first.id, expect.any(String)] },
    ]);
  });

  it("asks anew before it repeats an older question's search", async () => {
    const thread = await newThread();
    await thread.decide((await thread.say("Search the web for the harbour regatta")).approval, "approve");
    await thread.say("Write of owls");
    await idle();
    const again = await thread.retry((await thread.view()).messages[1].id);
    expect([again.status, search.queries().length]).toEqual(["awaiting_approval", 1]);
    expect((await thread.decide(again.approval, "approve")).route).toBe("web");
  });
});

describe("going to another branch", () => {
  it("leaves a waiting approval on its own branch, where its answer then goes", async () => {
    const thread = await conversation("Write of owls");
    const [owls] = (await thread.view()).messages;
    const { approval } = await thread.edit("Search the web for the harbour regatta", owls.id);
    await goTo(thread, owls.id);
    expect((await thread.view()).approval).toBeNull();
    await goTo(thread, (await thread.view()).messages[0].siblings[1]);
    expect((await thread.view()).approval).toEqual(approval);
    await goTo(thread, owls.id);
    await thread.decide(approval, "approve");
    expect(await texts(thread)).toEqual(["Search the web for the harbour regatta", "Here is the answer [1]."]);
  });

  it("on another device does not move the message of someone who still sees the first", async () => {
    const thread = await conversation("Write of owls");
    const [owls, seen] = (await thread.view()).messages;
    await thread.edit("Write of wrens", owls.id);
    for (const text of ["Write more", "Write yet more"])
      await awaitTurn(thread.actor, await sendMessage(thread.actor, thread.id, { text, seen: seen.id }));
    expect((await texts(thread)).filter((_, n) => n % 2 === 0)).toEqual([
      "Write of owls",
      "Write more",
      "Write yet more",
    ]);
  });

  it("waits for an answer that is being written", async () => {
    const thread = await conversation("Write of owls");
    const [owls] = (await thread.view()).messages;
    model.script.push({ text: "on ".repeat(2000), delay: 20 });
    await sendMessage(thread.actor, thread.id, { text: "Write a saga", edits: owls.id });
    await expect(goTo(thread, owls.id)).rejects.toMatchObject({ code: "conflict" });
    await stopRun(thread.actor, thread.id);
    await goTo(thread, owls.id);
    expect((await texts(thread))[0]).toBe("Write of owls");
  });
});

it("reads a thread a page at a time, from its end or from any message", async () => {
  const thread = await conversation("Write a", "Write b", "Write c");
  const ids = (await thread.view()).messages.map(({ id }) => id);
  const page = async (query) => {
    const { messages, earlier, later } = await thread.view({ limit: 2, ...query });
    return [earlier, ...messages.map(({ id }) => ids.indexOf(id)), later];
  };
  expect(await page({})).toEqual([true, 4, 5, false]);
  expect(await page({ before: ids[1] })).toEqual([false, 0, true]);
  expect(await page({ after: ids[0] })).toEqual([true, 1, 2, true]);
  expect(await page({ around: ids[3], limit: 3 })).toEqual([true, 2, 3, 4, true]);
  expect(await page({ around: ids[5], limit: 3 })).toEqual([true, 3, 4, 5, false]);
  await expect(page({ before: thread.id })).rejects.toMatchObject({ code: "conflict" });
});

it("keeps steps, reasoning and tool payloads apart from the answer and from prompts, until their memory is forgotten", async () => {
  const actor = await newActor();
  await addMemory(actor, { content: "My locker code is K4471." });
  const thread = await newThread(actor);
  model.script.push({ call: ["search_memory", { query: "locker code" }] }, { text: "Found it." });
  await thread.say("Write a rhyme from memory");
  expect((await thread.view()).messages[1]).toMatchObject({
    text: "Found it.",
    steps: ["Thinking", "Searching memory"],
    reasoning: "Private reasoning.\n\nPrivate reasoning.",
    tools: [
      {
        name: "search_memory",
        input: expect.stringContaining("locker code"),
        output: expect.stringContaining("K4471"),
      },
    ],
  });
  await thread.say("Write of owls");
  expect(lastPrompt()).not.toMatch(/Private reasoning|K4471/);

  await forgetMemory(actor, (await listMemories(actor))[0].id);
  expect(JSON.stringify(await thread.view())).not.toContain("K4471");
});

it("exports the current branch as Markdown, with sources, and with nothing that would load or run", async () => {
  const thread = await newThread(undefined, { title: "<b>Kettle</b>" });
  await thread.upload(await makePdf(KETTLE), "![x](y).pdf");
  await thread.say("How often is it descaled?");
  model.script.push({ text: "Three years [3]. ![a](http://leak.example/a)\n\n```html\n<img src=x>" });
  await thread.edit("How long does the warranty last?", (await thread.view()).messages[0].id);
  expect((await thread.view()).messages[1].steps).toContain("Reading 4 passages");
  expect((await exportThread(thread.actor, thread.id)).markdown).toBe(
    [
      "# \\<b\\>Kettle\\</b\\>",
      "## You",
      "How long does the warranty last?",
      "## Footnote",
      "Three years [1]. !\\[a\\](http://leak.example/a)",
      "```html\n<img src=x>\n```",
      "Sources:",
      "- [1] !\\[x\\](y).pdf, page 3",
      "Check: 1 sentence not checked.\n",
    ].join("\n\n"),
  );
});
