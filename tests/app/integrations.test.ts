import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { freePort } from "../doubles/loopback";
import { modelDouble } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { browserPath, enter, openBrowser, violations } from "../support/browser";
import { anyDatabase, freshDatabase, isolated, ROOT, scratchFolder } from "../support/environment";
import { client, launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";
import { ISSUE, signed } from "../support/webhooks";

const [model, search] = await Promise.all([modelDouble("openai"), searchDouble()]);
const FOOTNOTE = join(ROOT, "bin", "footnote.js");
const folder = scratchFolder();
let [app, ada, key] = [];
beforeAll(async () => {
  app = await launch(
    isolated({ ...(await anyDatabase()), ...model.settings, SEARXNG_URL: search.url, EMBEDDING_PROVIDER: "none" }),
  );
  ada = await newProfile(app);
  ({ key } = await ada.post("/keys", { name: "Test" }));
  writeFileSync(join(folder, "kettle.pdf"), await makePdf(KETTLE));
});
beforeEach(() => model.reset());
afterAll(() => Promise.all([app.stop(), model.close(), search.close()]));

const envWith = (settings) =>
  Object.fromEntries(Object.entries({ ...process.env, ...settings }).filter(([, value]) => value));
function footnote(args, { input = "", settings = { ...app.settings, FOOTNOTE_PROFILE: ada.profileId } } = {}) {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [FOOTNOTE, ...args],
      { env: envWith(settings), cwd: folder },
      (error, out, err) => resolve({ code: error?.code ?? 0, out, err }),
    );
    child.stdin.end(input);
  });
}
const json = async (...args) => JSON.parse((await footnote([...args, "--json"])).out);

describe("the MCP server", () => {
  const overHttp = (bearer) =>
    new StreamableHTTPClientTransport(new URL(`${app.url}/api/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${bearer}` } },
    });
  const overStdio = (bearer) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [FOOTNOTE, "mcp"],
      cwd: folder,
      env: envWith(isolated({ FOOTNOTE_URL: app.url, FOOTNOTE_API_KEY: bearer })),
    });
  async function connect(transport, mode = "auto") {
    const mcp = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await mcp.connect(transport);
    onTestFinished(() => mcp.close());
    const call = async (name, input = {}) => {
      const { structuredContent, content, isError } = await mcp.callTool({ name, arguments: input });
      return isError ? content[0].text : structuredContent;
    };
    return { mcp, call };
  }
  const keyOf = async (api, options) => (await api.post("/keys", { name: "Test", ...options })).key;

  it.each([
    ["HTTP", "2026-07-28", overHttp, "auto"],
    ["HTTP", "2025-11-25", overHttp, "legacy"],
    ["stdio", "2026-07-28", overStdio, "auto"],
    ["stdio", "2025-11-25", overStdio, "legacy"],
  ])("remembers, updates, recalls and forgets over %s in %s, with no chat model", async (_, version, over, mode) => {
    const { mcp, call } = await connect(over(await keyOf(await newProfile(app))), mode);
    const { id } = await call("remember", { content: "I live in Bergn." });
    await call("update_memory", { id, content: "I live in Bergen." });
    expect([mcp.getNegotiatedProtocolVersion(), await call("recall", { query: "Where do I live?" })]).toMatchObject([
      version,
      { hits: [{ id, text: "I live in Bergen." }] },
    ]);
    await call("forget", { id });
    expect([await call("list_memories"), await call("forget", { id })]).toEqual([
      { memories: [], nextOffset: null },
      expect.stringContaining("does not exist"),
    ]);
    expect(model.requests.filter(({ method }) => method === "POST")).toEqual([]);
  });

  it("searches and reads documents, walks the graph, and keeps to its key's scope", async () => {
    const bo = await newProfile(app, "Bo");
    const { id } = await bo.upload(await bo.thread(), await makePdf(KETTLE));
    for (const content of ["My sister is Ana.", "Ana is married to Tom.", "Tom works at Contoso."])
      await bo.post("/memories", { content });
    await expect.poll(async () => (await bo.get(`/documents/${id}`)).status).toBe("ready");
    const reader = await connect(overHttp(await keyOf(bo, { readOnly: true })));
    expect((await reader.call("search_documents", { query: "warranty" })).passages[0]).toMatchObject({
      documentId: id,
      name: "manual.pdf",
      page: 3,
    });
    const text = "The warranty lasts three years. The kettle holds 2.4 litres.";
    expect((await reader.call("check_text", { text })).sentences).toMatchObject([
      { text: "The warranty lasts three years.", verdict: "unchecked", documentId: id, name: "manual.pdf", page: 3 },
      { text: "The kettle holds 2.4 litres.", verdict: "unsupported" },
    ]);
    expect(
      (await reader.call("check_text", { text, sources: ["Tea.", "It holds 2.4 litres."] })).sentences[1],
    ).toMatchObject({ source: 1, quote: "It holds 2.4 litres." });
    expect((await reader.call("read_page", { documentId: id, page: 3 })).text).toMatch(/three years/);
    expect((await reader.call("explore_entity", { name: "my sister", hops: 2 })).relations).toContainEqual(
      expect.objectContaining({ subject: "Tom", object: "Contoso", hop: 2 }),
    );
    expect((await reader.call("list_memories", { limit: 2 })).nextOffset).toBe(2);
    expect(new Set((await reader.mcp.listTools()).tools.map(({ annotations }) => annotations.readOnlyHint))).toEqual(
      new Set([true]),
    );

    const { id: spaceId } = await bo.post("/spaces", { name: "Harbour" });
    const { call } = await connect(overHttp(await keyOf(bo, { spaceId })));
    await call("remember", { content: "Tom runs the ferry." });
    expect([
      await call("recall", { query: "Tom" }),
      await call("list_documents"),
      await call("read_page", { documentId: id, page: 3 }),
    ]).toMatchObject([{ hits: [{ spaceId }] }, { documents: [] }, expect.stringContaining("does not exist")]);
    const post = async (headers) => (await fetch(`${app.url}/api/mcp`, { method: "POST", headers })).status;
    expect([await post({}), await post({ authorization: `Bearer ${key}`, origin: "https://other.example" })]).toEqual([
      401, 403,
    ]);
  });
});

it("answers a method that Next cannot take with 405", async () => {
  const [response] = await once(request(`${app.url}/api/health`, { method: "TRACE" }).end(), "response");
  expect(response.resume().statusCode).toBe(405);
});

it("`footnote mcp` answers what it was sent before its input ended", async () => {
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "list_spaces", arguments: {} } },
  ];
  const { code, out } = await footnote(["mcp"], {
    input: input.map((each) => `${JSON.stringify({ jsonrpc: "2.0", ...each })}\n`).join(""),
  });
  expect([code, JSON.parse(out.trim().split("\n")[1]).result.structuredContent.spaces[0].kind]).toEqual([
    0,
    "personal",
  ]);
});

it("takes only a delivery under a host name that it does not know", async () => {
  const webhook = await ada.post("/webhooks", { source: "github" });
  const { headers, bytes } = signed(webhook, { zen: "Hello" });
  const post = async (url) =>
    (
      await once(
        request(url, { method: "POST", headers: { ...Object.fromEntries(headers), host: "tunnel.example" } }).end(
          bytes,
        ),
        "response",
      )
    )[0].resume().statusCode;
  expect([await post(webhook.url), await post(`${app.url}/api/v1/profiles`)]).toEqual([200, 403]);
});

describe("the command", () => {
  it("asks about a PDF, with standard input, and prints the sources and nothing that drives a terminal", async () => {
    model.script.push({ text: "Three\u001b[2J years\u009b\u202e [3]." });
    const { code, out, err } = await footnote(["ask", "Briefly:", "--pdf", "kettle.pdf"], {
      input: "How long does the warranty last?",
    });
    expect({ code, out, err }).toEqual({
      code: 0,
      out: "Three[2J years [1].\n\n[1] kettle.pdf, page 3\n",
      err: "1 sentence not checked.\n",
    });
    const [{ id }] = (await json("threads")).threads;
    const shown = (await footnote(["threads", "show", id, "--json"])).out;
    expect([shown.includes("\u009b"), JSON.parse(shown).messages[0].text, JSON.parse(shown).messages[1].text]).toEqual([
      false,
      "Briefly:\n\nHow long does the warranty last?",
      expect.stringContaining("\u009b"),
    ]);
  });

  it("checks a piped draft, and prints its marks", async () => {
    const { out, err } = await footnote(["ask", "--check", "--pdf", "kettle.pdf"], {
      input: "The kettle holds 2.4 litres.",
    });
    expect([out, err]).toEqual([
      "The kettle holds 2.4 litres.\n",
      "1 sentence not confirmed.\n- Not confirmed: “The kettle holds 2.4 litres.” “2.4” is not in the sources.\n",
    ]);
  });

  it("searches only on a yes, and chat goes on in the same thread", async () => {
    const question = "Search the web for the regatta";
    expect([await footnote(["ask", question]), search.queries()]).toMatchObject([
      { code: 3, err: expect.stringContaining("--search") },
      [],
    ]);
    model.script.push({ text: "Meridian [1]." });
    const { out, err } = await footnote(["chat", "--continue"], {
      input: `${question}\n${question}\ne\nharbour regatta\n`,
    });
    expect([search.queries(), err, out]).toEqual([
      ["harbour regatta"],
      expect.stringContaining("Search SearXNG for:"),
      expect.stringContaining("[1] Harbour regatta results"),
    ]);
  });

  it("keeps memories, keys and profiles, and moves them by export and import", async () => {
    await footnote(["memories", "add", "I", "keep", "bees."]);
    expect((await footnote(["memories"])).out).toMatch(/^[\w-]{36}\tgeneral\tI keep bees\.\n$/);
    const made = (await footnote(["keys", "create", "Script", "--read-only"])).out.trim();
    expect((await client(app, undefined, made).post("/threads", {})).http).toBe(403);
    expect([(await footnote(["export", "ada.zip"])).code, (await footnote(["export", "ada.zip"])).code]).toEqual([
      0, 1,
    ]);
    await footnote(["profiles", "add", "Cy"]);
    expect(await json("import", "ada.zip", "--profile", "cy")).toMatchObject({ memories: 1 });
    expect((await json("memories", "search", "bees", "--profile", "Cy")).hits[0].text).toBe("I keep bees.");
  });

  it("has an exit code for each way of failing, and a doctor who says what to fix", async () => {
    const remote = (settings) => ({ settings: isolated({ FOOTNOTE_URL: app.url, ...settings }) });
    const outcomes = await Promise.all([
      footnote(["threads", "delete", "nothing"]),
      footnote(["ask", "--nonsense"]),
      footnote(["ask", "Why?", "--pdf", "absent.pdf"]),
      footnote(["threads"], remote({ FOOTNOTE_URL: `http://127.0.0.1:${await freePort()}` })),
      footnote(["threads"], remote({ FOOTNOTE_API_KEY: "fn_wrong" })),
    ]);
    expect(outcomes.map(({ code }) => code)).toEqual([1, 2, 2, 4, 5]);
    const { checks } = await json("doctor");
    expect(Object.fromEntries(checks.map(({ name, status }) => [name, status]))).toMatchObject({
      Database: "ok",
      "Chat model": "ok",
      Embeddings: "warning",
      "Web search": "ok",
      "MCP server expenses": "ok",
    });
    expect(await footnote(["doctor"], remote({ PORT: "high" }))).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^failed +Settings: PORT must be/),
    });
  });

  it("starts a server where none is running, and stops it again", async () => {
    const settings = isolated({
      ...(await freshDatabase()),
      PORT: String(await freePort()),
      EMBEDDING_PROVIDER: "none",
    });
    const { code, out } = await footnote(["ask", "--pdf", "kettle.pdf", "How long does the warranty last?"], {
      settings,
    });
    expect([code, out, existsSync(join(settings.FOOTNOTE_DATA_DIR, "address"))]).toEqual([
      0,
      expect.stringContaining("three years"),
      false,
    ]);
  });
});

it.skipIf(!browserPath)(
  "a page makes an endpoint, lists what arrives, and rotates its secret; chat links to the event",
  async () => {
    const browser = await openBrowser();
    onTestFinished(() => browser.close());
    const { page, button, say, answer, problems } = await enter(browser, app, "Di");
    await page.getByRole("navigation").getByRole("link", { name: "Settings" }).click();
    await page.getByText(`claude mcp add --transport http footnote ${app.url}/api/mcp`).waitFor();
    await page.getByRole("link", { name: "webhooks" }).click();
    await button("Create endpoint").click();
    await button("Copy the secret").waitFor();
    const [url, secret] = await page.locator("code").allTextContents();
    const deliver = async (payload) => {
      const { headers, bytes } = signed({ source: "github", secret }, payload);
      return (await fetch(url, { method: "POST", headers, body: bytes })).status;
    };
    expect([await deliver(ISSUE), await deliver({ padding: "x".repeat(1_100_000) })]).toEqual([200, 413]);
    await button("Deliveries").click();
    await page.getByRole("link", { name: /noor opened issue #7/ }).waitFor();
    expect(await violations(page)).toEqual([]);
    await button("Rotate secret").click();
    await button("Rotate").click();
    await expect.poll(() => deliver(ISSUE)).toBe(401);

    await page.getByRole("link", { name: "New thread" }).first().click();
    model.script.push({ text: "The kettle leaks [1]." });
    await say("Which issue did noor open in acme/kettle?");
    await answer.getByRole("button", { name: /^Source 1: GitHub/ }).click();
    expect([
      await page.getByRole("link", { name: "Open it at github.example" }).getAttribute("href"),
      problems,
    ]).toEqual([ISSUE.issue.html_url, []]);
  },
);
