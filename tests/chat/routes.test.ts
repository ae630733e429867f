import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { updateProfile } from "@/lib/access/profiles";
import { attachDocument } from "@/lib/documents/documents";
import { retryAnswer } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import { viewThread } from "@/lib/runs/views";
import { updateThread } from "@/lib/threads/threads";
import { modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { configure, idle, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, longManual, makePdf } from "../support/pdfs";

runFootnote();
const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
const search = await searchDouble();
const use = (overrides) => configure({ ...model.settings, SEARXNG_URL: search.url, ...overrides });
/** Under these thresholds any evidence that is on the subject is partial. */
const NEVER_STRONG = { CRAG_STRONG_SCORE: "1" };
const WARRANTY = "How long does the warranty last?";

let library;
beforeAll(async () => {
  const thread = await newThread();
  library = { actor: thread.actor, manual: await thread.upload(await longManual()) };
});
beforeEach(() => {
  model.reset();
  search.requests.length = 0;
  use();
});
afterAll(() => Promise.all([model.close(), search.close()]));

async function threadWithManual() {
  const thread = await newThread(library.actor);
  await attachDocument(library.actor, thread.id, library.manual.id);
  return thread;
}

describe("the direct route", () => {
  it("answers from the model's knowledge when the gate is confident", async () => {
    model.replies.answer = "Paris.";
    const turn = await (await newThread()).say("What is the capital of France?");
    expect(turn).toMatchObject({ status: "done", route: "direct", text: "Paris.", sources: [] });
  });

  it("asks to search instead when the gate's confidence is below the threshold", async () => {
    use({ CRAG_GATE_CONFIDENCE: "0.99" });
    const turn = await (await newThread()).say("What is the capital of France?");
    expect(turn).toMatchObject({ status: "awaiting_approval", text: "" });
  });

  it.each(["thanks!", "what's 15% of 240?", "Write a haiku about autumn", "Where do I live?"])(
    "raises no approval and no gate call for %j, even with a PDF",
    async (text) => {
      expect(await (await threadWithManual()).say(text)).toMatchObject({ status: "done", route: "direct" });
      expect(model.calls("gate")).toHaveLength(0);
    },
  );

  it("falls back on local signals when the gate's reply is garbage", async () => {
    model.replies.gate = "I think documents, probably";
    const turn = await (await newThread()).say("Why is the sky blue?");
    expect(turn).toMatchObject({ status: "done", route: "direct", text: "Here is the answer." });
  });

  it("tells a question that needs fresh facts by what it resembles, where its words do not say so", async () => {
    model.replies.gate = "no opinion";
    expect(await (await newThread()).say("any decent sushi spots around the old town")).toMatchObject({
      route: "web",
      text: "",
    });
    expect((await (await newThread()).say("explain how the stock market works")).route).toBe("direct");
  });

  it("tells the model the profile's name, tone and standing instructions", async () => {
    const thread = await newThread();
    await updateProfile(thread.actor, { tone: "dry", instructions: "Always use furlongs." });
    await thread.say("hello");
    expect(model.calls("answer")[0].body.messages[0].content).toMatch(/"Ada"[\s\S]*dry[\s\S]*Always use furlongs\./);
  });
});

describe("the documents route", () => {
  it("cites the right page, and leaves a bracket that cites no source", async () => {
    model.replies.answer = "Three years【1†L1-L2】, not four [41].";
    const turn = await (await threadWithManual()).say(WARRANTY);
    expect(turn).toMatchObject({ status: "done", route: "documents", text: "Three years[1], not four [41]." });
    expect(turn.sources[0]).toMatchObject({ type: "document", documentId: library.manual.id, page: 3 });
    expect(promptOf(model.calls("answer")[0])).toMatch(/<source n="1"[^>]*page="3">[^<]*three years/);
    expect(promptOf(model.calls("answer")[0])).not.toContain("committee");
    expect(model.calls("gate")).toHaveLength(0);
  });

  it("sends a small document whole", async () => {
    const thread = await newThread();
    await thread.upload(await makePdf(KETTLE));
    expect((await thread.say(WARRANTY)).sources.map(({ page }) => page)).toEqual([1, 2, 3, 4]);
  });

  it("reuses the last answer's sources to rework it", async () => {
    const thread = await threadWithManual();
    const first = await thread.say(WARRANTY);
    expect((await thread.say("Make that a table")).sources).toEqual(first.sources);
  });

  it("searches with the gate's standalone query for a follow-up", async () => {
    const thread = await threadWithManual();
    await thread.say(WARRANTY);
    model.replies.gate = { route: "documents", confidence: 0.9, query: "meaning of fault code E47" };
    expect((await thread.say("and the other one?")).sources[0].page).toBe(4);
  });

  it("lets the fast model overrule the local scores when it is the grader", async () => {
    use({ CRAG_GRADER: "model" });
    model.replies.grade = (request) => ({
      scores: promptOf(request)
        .match(/<passage n/g)
        .map(() => 0.1),
    });
    const thread = await threadWithManual();
    expect((await thread.say(WARRANTY)).status).toBe("awaiting_approval");
    expect((await thread.view()).messages[1].verdict).toBe("weak");
  });
});

describe("the hybrid route", () => {
  it("gives the document's answer first, and after approval a second answer from both", async () => {
    use(NEVER_STRONG);
    const thread = await threadWithManual();
    const first = await thread.say("What does the manual say about the Halden kettle?");
    expect(first).toMatchObject({ status: "awaiting_approval", route: "documents", text: "Here is the answer [1]." });
    expect(search.requests).toHaveLength(0);

    const second = await thread.decide(first.approval, "approve", "Halden kettle price");
    expect(second).toMatchObject({ status: "done", route: "hybrid" });
    expect(new Set(second.sources.map(({ type }) => type))).toEqual(new Set(["document", "web"]));
    expect(search.queries()).toEqual(["Halden kettle price"]);
    expect((await viewThread(thread.actor, thread.id)).messages.map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "assistant",
    ]);
  });

  it("adds nothing when the search is declined", async () => {
    use(NEVER_STRONG);
    const thread = await threadWithManual();
    const first = await thread.say("What does the manual say about the warranty?");
    expect(await thread.decide(first.approval, "decline")).toMatchObject({
      status: "done",
      text: first.text,
      sources: first.sources,
    });
    expect((await viewThread(thread.actor, thread.id)).messages).toHaveLength(2);
    expect(search.requests).toHaveLength(0);
  });
});

describe("the web route", () => {
  const REGATTA = "Who won the harbour regatta today?";

  it("asks first, then cites only results that are web pages", async () => {
    const thread = await newThread();
    const asked = await thread.say(REGATTA);
    expect(asked).toMatchObject({
      status: "awaiting_approval",
      text: "",
      approval: { kind: "web", query: REGATTA, provider: "SearXNG" },
    });
    expect(search.requests).toHaveLength(0);
    const turn = await thread.decide(asked.approval, "approve");
    expect(turn).toMatchObject({ status: "done", route: "web" });
    expect(turn.sources.map(({ url }) => url)).toEqual(["https://news.example/regatta"]);
  });

  it("searches once however many times it is approved", async () => {
    const thread = await newThread();
    const { approval } = await thread.say(REGATTA);
    const outcomes = await Promise.allSettled([1, 2, 3, 4].map(() => thread.decide(approval, "approve")));
    expect(outcomes.map(({ value, reason }) => value?.status ?? reason.code).sort()).toEqual([
      "conflict",
      "conflict",
      "conflict",
      "done",
    ]);
    expect(search.requests).toHaveLength(1);
  });

  it("asks again if the provider has changed since it was shown, and Always does not carry over", async () => {
    const thread = await newThread();
    const { approval } = await thread.say(REGATTA);
    use({ SEARXNG_URL: "", TAVILY_BASE_URL: search.url });
    await expect(thread.decide(approval, "always")).rejects.toThrow(/now Tavily/);
    expect(search.requests).toHaveLength(0);
    await thread.decide(approval, "always");
    use();
    expect((await thread.say(REGATTA)).status).toBe("awaiting_approval");
  });

  it("retries a failed search with the edited query", async () => {
    const thread = await newThread();
    search.script.push({ status: 429, body: {} });
    expect((await thread.decide((await thread.say(REGATTA)).approval, "approve", "regatta winner")).status).toBe(
      "failed",
    );
    await idle();
    expect(await awaitTurn(thread.actor, await retryAnswer(thread.actor, thread.id))).toMatchObject({
      status: "done",
      route: "web",
      sources: [{ type: "web" }],
    });
    expect(search.queries()).toEqual(["regatta winner", "regatta winner"]);
  });

  it("answers without the web when it is declined", async () => {
    const thread = await newThread();
    expect(await thread.decide((await thread.say(REGATTA)).approval, "decline")).toMatchObject({
      status: "done",
      route: "direct",
      text: "Here is the answer.",
    });
    expect(search.requests).toHaveLength(0);
  });

  it("is declined by a new message, and the thread goes on", async () => {
    const thread = await newThread();
    const { approval } = await thread.say(REGATTA);
    expect((await thread.say("never mind")).status).toBe("done");
    await expect(thread.decide(approval, "approve")).rejects.toMatchObject({ code: "conflict" });
    expect(search.requests).toHaveLength(0);
  });

  it("stops asking after Always, in that thread only, until it is revoked", async () => {
    const thread = await newThread();
    await thread.decide((await thread.say(REGATTA)).approval, "always");
    expect(await thread.say(REGATTA)).toMatchObject({ status: "done", route: "web" });
    expect((await (await newThread(thread.actor)).say(REGATTA)).status).toBe("awaiting_approval");
    await updateThread(thread.actor, thread.id, { alwaysSearch: false });
    expect((await thread.say(REGATTA)).status).toBe("awaiting_approval");
    expect(search.requests).toHaveLength(2);
  });

  it("keeps nobody's text in its checkpoints, and only one checkpoint for a thread", async () => {
    const thread = await newThread();
    await thread.decide((await thread.say(REGATTA)).approval, "approve", "regatta winner");
    const { approval } = await thread.say(REGATTA);
    await idle();
    const stored = await sql`
      select checkpoint::text || metadata::text as text from footnote_checkpoints.checkpoints where thread_id = ${thread.id}`;
    const blobs = await sql`
      select encode(blob, 'escape') as text from footnote_checkpoints.checkpoint_blobs where thread_id = ${thread.id}
      union all select encode(blob, 'escape') from footnote_checkpoints.checkpoint_writes where thread_id = ${thread.id}`;
    expect(stored).toHaveLength(1);
    expect(JSON.stringify([stored, blobs])).toContain("messageIds");
    expect(JSON.stringify([stored, blobs])).not.toMatch(/regatta/i);
    expect((await thread.decide(approval, "approve")).route).toBe("web");
  });
});

describe("quote mode", () => {
  beforeEach(() => configure({ SEARXNG_URL: search.url }));

  it("quotes the sentence that answers, with its citation", async () => {
    const turn = await (await threadWithManual()).say(WARRANTY);
    expect(turn.text).toMatch(/> .*The warranty lasts three years.*\[1\]/);
    expect(turn.sources[0].page).toBe(3);
  });

  it("says when the documents do not cover a question, and offers the web", async () => {
    const turn = await (await threadWithManual()).say("Which planet has the most moons?");
    expect(turn).toMatchObject({
      status: "awaiting_approval",
      text: "Your documents do not seem to cover this.",
      sources: [],
    });
  });
});
