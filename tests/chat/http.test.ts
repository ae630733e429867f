import { request } from "node:http";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { freshDatabase, isolated } from "../support/environment";
import { client, launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

const model = await modelDouble("groq");
const search = await searchDouble();
let app;
let ada;
beforeAll(async () => {
  app = await launch(isolated({ ...(await freshDatabase()), ...model.settings, TAVILY_BASE_URL: search.url }));
  ada = await newProfile(app);
});
afterAll(() => Promise.all([app.stop(), model.close(), search.close()]));

const ready = (id) => expect.poll(async () => (await ada.get(`/documents/${id}`)).status).toBe("ready");
const failure = (http, code) => ({ http, error: { code, message: expect.any(String) } });

describe("the HTTP API", () => {
  it("reports health with no identity", async () => {
    await expect
      .poll(() => client(app).get("/health"))
      .toEqual({ http: 200, status: "ok", pendingJobs: 0, modelsLoading: false });
  });

  it("takes several PDFs at once, one of 50 MB, and searches, shows and deletes them", async () => {
    const thread = await ada.thread();
    const big = await makePdf(KETTLE, { padding: 50 * 2 ** 20 });
    const [manual, note] = await Promise.all([
      ada.upload(thread, big, 'Čaj "1" 茶.pdf'),
      ada.upload(thread, await makePdf(["Tea steeps for four minutes."])),
    ]);
    await Promise.all([ready(manual.id), ready(note.id)]);
    expect((await ada.get(`/documents/${manual.id}/pages/3`)).text).toContain("three years");
    expect(await ada.get(`/documents/${manual.id}/pages/5`)).toEqual(failure(404, "not_found"));
    expect(
      await ada.post(`/threads/${thread}/search`, { query: "How long does the warranty last?", limit: 1 }),
    ).toMatchObject({
      verdict: "strong",
      passages: [
        { documentId: manual.id, page: 3, text: expect.stringContaining("three years"), score: expect.any(Number) },
      ],
    });
    const file = await ada.request("GET", `/documents/${manual.id}/file`);
    expect(decodeURIComponent(file.headers.get("content-disposition"))).toContain('Čaj "1" 茶.pdf');
    expect(Buffer.from(await file.arrayBuffer()).equals(big)).toBe(true);
    const range = await ada.request("GET", `/documents/${manual.id}/file`, undefined, {
      range: "bytes=1048570-2097160",
    });
    expect([range.status, Buffer.from(await range.arrayBuffer()).equals(big.subarray(1048570, 2097161))]).toEqual([
      206,
      true,
    ]);
    await ada.delete(`/documents/${manual.id}`);
    expect(await ada.get(`/documents/${manual.id}`)).toEqual(failure(404, "not_found"));
  });

  it("attaches to a run from any event, for its owner alone", async () => {
    const [owner, stranger] = [await newProfile(app), await newProfile(app)];
    const thread = await owner.thread();
    model.script.push({ text: "on ".repeat(2000), delay: 20 });
    await owner.request(
      "POST",
      `/threads/${thread}/messages`,
      { text: "Write a saga" },
      { accept: "text/event-stream" },
    );
    const { runId } = await owner.get(`/threads/${thread}`);
    await expect.poll(async () => (await owner.get(`/threads/${thread}`)).messages[1].text).toContain("on on");
    await owner.post(`/threads/${thread}/stop`);
    const from = async (number) =>
      (await (await owner.request("GET", `/runs/${runId}/events?from=${number}`)).text()).split("\n\n");
    const all = await from(0);
    expect(all.join()).toMatch(/data-reasoning.*text-delta.*"status":"stopped"/);
    expect(await from(4)).toEqual(all.slice(4));
    const refused = [
      stranger.get(`/runs/${runId}/events`),
      stranger.get(`/threads/${thread}/export`),
      owner.get(`/runs/${runId}/events?from=-1`),
      client(app).get("/connections"),
    ];
    expect((await Promise.all(refused)).map(({ http }) => http)).toEqual([404, 404, 400, 401]);
  });

  it("streams an answer as UI message chunks", async () => {
    const response = await ada.request(
      "POST",
      `/threads/${await ada.thread()}/messages`,
      { text: "hello" },
      { accept: "*/*" },
    );
    expect(response.headers.get("x-vercel-ai-ui-message-stream")).toBe("v1");
    const lines = (await response.text()).trim().split("\n\n");
    expect(lines.pop()).toBe("data: [DONE]");
    const chunks = lines.map((line) => JSON.parse(line.slice("data: ".length)));
    expect([chunks[0].type, chunks.at(-1).type]).toEqual(["start", "finish"]);
    expect(chunks.map(({ delta }) => delta ?? "").join("")).toBe("Here is the answer.");
  });

  it("stops a run", async () => {
    const thread = await ada.thread();
    model.script.push({ text: "and on ".repeat(900), delay: 20 });
    const turn = ada.say(thread, "Write a saga");
    await expect.poll(async () => (await ada.get(`/threads/${thread}`)).messages[1]?.text).toBeTruthy();
    await ada.post(`/threads/${thread}/stop`);
    expect(await turn).toMatchObject({ status: "stopped", text: expect.stringMatching(/^and/) });
  });

  it("adds, lists, edits, recalls and forgets memories", async () => {
    const fact = {
      kind: "semantic",
      content: "Noor manages the depot.",
      subject: "Noor",
      predicate: "manages",
      object: "the depot",
      metadata: { team_name: "ops" },
    };
    const { id, outcome } = await ada.post("/memories", fact);
    expect(outcome).toBe("added");
    expect((await ada.get("/memories")).memories).toMatchObject([{ id, ...fact }]);
    expect(await ada.patch(`/memories/${id}`, { importance: 0.9 })).toMatchObject({ ...fact, importance: 0.9 });
    const { hits } = await ada.post("/recall", { query: "who runs the depot", limit: 5, types: ["memory", "event"] });
    expect(hits).toMatchObject([{ type: "memory", id, text: fact.content, parts: { importance: 0.9 } }]);
    await ada.delete(`/memories/${id}`);
    expect((await ada.get("/memories")).memories).toEqual([]);
  });

  it("refuses bad input with a status and a message", async () => {
    const thread = await ada.thread();
    expect(await ada.post(`/threads/${thread}/messages`, "{not json")).toEqual(failure(400, "invalid_request"));
    expect(await ada.say(thread, " \0 ")).toEqual(failure(400, "invalid_request"));
    expect(await ada.say(thread, "x".repeat(100_001))).toEqual(failure(413, "too_large"));
    expect(await ada.say(thread, "x".repeat(5_000_000))).toEqual(failure(413, "too_large"));
    expect(await ada.post("/memories", { content: "x", metadata: { "a\0": 1 } })).toEqual(
      failure(400, "invalid_request"),
    );
    expect(await ada.upload(thread, Buffer.alloc(20 * 2 ** 20), "photo.pdf")).toEqual(failure(415, "not_a_pdf"));
    expect(await ada.upload(thread, Buffer.alloc(110 * 2 ** 20, "%PDF-"))).toEqual(failure(413, "too_large"));
    expect(await ada.post(`/threads/${thread}/documents`, new FormData())).toEqual(failure(400, "invalid_request"));
    expect(await ada.get("/threads/not-an-id")).toEqual(failure(404, "not_found"));
    expect(await ada.get("/nothing")).toEqual(failure(404, "not_found"));
    expect((await ada.get(`/threads/${thread}/documents`)).documents).toEqual([]);
  });
});

describe("access", () => {
  it("needs a real profile", async () => {
    for (const stranger of [client(app), client(app, crypto.randomUUID())])
      expect(await stranger.get("/threads")).toEqual(failure(401, "unauthorized"));
    expect(await ada.get("/threads", undefined, { authorization: "Bearer nope" })).toEqual(
      failure(401, "unauthorized"),
    );
  });

  it("treats everything of another profile's as missing", async () => {
    const thread = await ada.thread();
    const document = await ada.upload(thread, await makePdf(["Private."]));
    const memory = await ada.post("/memories", { content: "Private." });
    const { approval } = await ada.say(thread, "Search the web for regattas");
    const bo = await newProfile(app, "Bo");
    const replies = await Promise.all([
      ...[
        `/threads/${thread}`,
        `/documents/${document.id}`,
        `/documents/${document.id}/pages/1`,
        `/documents/${document.id}/file`,
      ].map((path) => bo.get(path)),
      ...[
        `/threads/${thread}`,
        `/documents/${document.id}`,
        `/memories/${memory.id}`,
        `/threads/${thread}/documents/${document.id}`,
      ].map((path) => bo.delete(path)),
      bo.say(thread, "hi"),
      bo.upload(thread, await makePdf(["x"])),
      bo.post(`/threads/${thread}/stop`),
      bo.post(`/threads/${thread}/search`, { query: "private" }),
      bo.post(`/approvals/${approval.id}`, { decision: "approve" }),
      bo.patch(`/memories/${memory.id}`, { content: "Mine." }),
    ]);
    expect(replies).toEqual(replies.map(() => failure(404, "not_found")));
    expect((await bo.post("/recall", { query: "Private" })).hits).toEqual([]);
  });

  it.each(["/", "/api/health", "/icon.svg"])("refuses a foreign Host or Origin at %s", async (path) => {
    const status = (headers) =>
      new Promise((resolve) =>
        request(app.url + path, { headers }, (response) => resolve(response.resume().statusCode)).end(),
      );
    expect(await status({ host: "rebound.example" })).toBe(403);
    expect(await status({ origin: "https://other.example" })).toBe(403);
    expect(await status({ origin: app.url })).toBeLessThan(400);
  });
});

it("keeps a waiting approval, its PDF and its index through kill -9, and then searches once", async () => {
  const thread = await ada.thread();
  await ready((await ada.upload(thread, await makePdf([...KETTLE, "Notes"]))).id);
  const { approval } = await ada.say(thread, "Search the web for who won the harbour regatta");
  await app.crash();
  app = await launch(app.settings);

  expect((await ada.get(`/threads/${thread}`)).approval).toEqual({
    id: approval.id,
    kind: "web",
    provider: "Tavily",
    query: "who won the harbour regatta",
  });
  const clicks = await Promise.all([1, 2].map(() => ada.post(`/approvals/${approval.id}`, { decision: "approve" })));
  expect(clicks.sort((a, b) => a.http - b.http)).toMatchObject([
    { http: 200, route: "web", sources: [{ url: "https://news.example/regatta" }] },
    failure(409, "conflict"),
  ]);
  expect(search.queries()).toEqual(["who won the harbour regatta"]);
  expect((await ada.post(`/threads/${thread}/search`, { query: "E47" })).passages[0].page).toBe(4);
});
