import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { readToolFile } from "@/lib/tools/files";
import { closeServers, servers } from "@/lib/tools/mcp/servers";
import { switchTool, viewTools } from "@/lib/tools/overview";
import { freePort, json, loopback } from "../doubles/loopback";
import { mcpDouble } from "../doubles/mcp";
import { KEY, modelDouble } from "../doubles/models";
import { RESULTS } from "../doubles/search";
import { scratchFolder } from "../support/environment";
import { configure, newThread, runFootnote } from "../support/in-process";
import { mcpConfig, NOTES_PROGRAM, offered, reference, told } from "../support/mcp";

runFootnote();
const model = await modelDouble("openai");
beforeEach(() => model.reset());
afterAll(() => model.close());

async function connectTo(mcpServers, settings = {}) {
  const config = mcpConfig(mcpServers);
  configure({ ...model.settings, ...config, ...settings });
  await Promise.all(servers().map((server) => server.wake()));
  return config.FOOTNOTE_MCP_CONFIG;
}
const stateOf = async (name) => (await viewTools()).servers.find((server) => server.name === name);

async function call(name, input = {}) {
  const thread = await newThread();
  model.script.push({ call: [name, input] });
  const { approval, calls } = await thread.say(`Write it down with ${name}`);
  expect(approval?.kind, calls?.[0].text).toBe("tool");
  const [result] = (await thread.decide(approval, "approve")).calls;
  return { ...result, bytes: async ({ id }) => Buffer.concat(await Array.fromAsync(readToolFile(thread.actor, id))) };
}
async function closedAfter(opening) {
  const server = await opening;
  onTestFinished(() => server.close());
  return server;
}

describe("the reference servers, over stdio", () => {
  it("everything: text, structures, images and resources", async () => {
    await connectTo({ everything: reference("everything") });
    expect(await stateOf("everything")).toMatchObject({ state: "ready", protocol: "2025-11-25" });
    expect((await call("everything__echo", { message: "<b>hi</b>" })).parts).toEqual([
      { type: "text", text: "Echo: <b>hi</b>" },
    ]);
    const weather = await call("everything__get-structured-content", { location: "Chicago" });
    expect(weather.parts.map(({ json }) => Object.keys(JSON.parse(json)))).toEqual([
      ["temperature", "conditions", "humidity"],
    ]);

    const picture = await call("everything__get-tiny-image");
    const file = picture.parts.find(({ type }) => type === "file");
    expect([file.name, (await picture.bytes(file)).toString("latin1", 1, 4)]).toEqual(["image.png", "PNG"]);
    expect(told(model)[0]).not.toContain("iVBOR");
    const links = (await call("everything__get-resource-links", { count: 2 })).parts.filter(
      ({ type }) => type === "link",
    );
    expect(links).toMatchObject([{ uri: expect.stringMatching(/^demo:/) }, {}]);
    const resource = (resourceType) => call("everything__get-resource-reference", { resourceType, resourceId: 1 });
    expect((await resource("Text")).parts[1]).toMatchObject({ type: "text", name: expect.stringMatching(/^demo:/) });
    expect((await resource("Blob")).parts[1]).toMatchObject({ type: "file" });
  });

  it("filesystem: writes, reads sound, and refuses what is outside its folder", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "beep.wav"), "RIFF....WAVE");
    await connectTo({ files: reference("filesystem", folder) });
    await call("files__write_file", { path: join(folder, "list.txt"), content: "Milk" });
    expect(readFileSync(join(folder, "list.txt"), "utf8")).toBe("Milk");
    expect((await call("files__read_text_file", { path: join(folder, "list.txt"), head: null })).parts).toEqual([
      { type: "text", text: "Milk" },
    ]);
    expect((await call("files__read_media_file", { path: join(folder, "beep.wav") })).parts).toMatchObject([
      { mime: "audio/wav" },
    ]);
    const outside = await call("files__read_text_file", { path: join(scratchFolder(), "other.txt") });
    expect(outside).toMatchObject({ status: "failed", text: expect.stringContaining("Access denied") });
  });
});

describe("C9: after a server restarts, the next call succeeds", () => {
  it("for a child, which gets its own environment and none of Footnote's", async () => {
    await connectTo(
      { notes: { ...NOTES_PROGRAM, env: { NOTES_COLOUR: "teal" } } },
      { FOOTNOTE_SECRET: "s".repeat(32) },
    );
    expect((await stateOf("notes")).protocol).toBe("2026-07-28");
    const { pid, env } = JSON.parse((await call("notes__process")).text);
    expect(Object.keys(env).filter((name) => !/^(HOME|LOGNAME|PATH|SHELL|TERM|USER|__CF\w+)$/.test(name))).toEqual([
      "NOTES_COLOUR",
    ]);
    expect(process.env.OPENAI_API_KEY).toBe(KEY);
    process.kill(pid, "SIGKILL");
    const second = JSON.parse((await call("notes__process")).text).pid;
    expect(second).not.toBe(pid);
    await closeServers();
    expect(() => process.kill(second, 0)).toThrow("ESRCH");
  });

  it("over HTTP in the newer era, having said while it was down that nothing was sent", async () => {
    const first = await mcpDouble();
    await connectTo({ notes: { url: first.url, headers: { Authorization: "Bearer t0ken" } } });
    expect([(await call("notes__read_note")).status, first.requests[0].headers.authorization]).toEqual([
      "done",
      "Bearer t0ken",
    ]);
    await first.close();
    expect(await call("notes__read_note")).toMatchObject({
      status: "failed",
      text: expect.stringContaining("nothing was sent"),
    });
    const second = await mcpDouble({ port: first.port });
    expect([(await call("notes__read_note")).status, second.names()]).toEqual(["done", ["read_note"]]);
    await second.close();
    await expect.poll(async () => (await stateOf("notes")).state).toBe("unavailable");
  });

  it("over HTTP in the older era, whose session is lost", async () => {
    const port = await freePort();
    // The reference server would listen on every interface.
    const onLoopback = `data:text/javascript,import {Server} from "node:net"; const {listen} = Server.prototype;
      Server.prototype.listen = function (port, ready) { return listen.call(this, port, "127.0.0.1", ready) }`;
    async function start() {
      const { command, args } = reference("everything", "streamableHttp");
      const child = spawn(command, ["--import", onLoopback, ...args], {
        env: { PORT: port },
        stdio: ["ignore", "ignore", "pipe"],
      });
      onTestFinished(() => child.kill("SIGKILL"));
      for await (const words of child.stderr.iterator({ destroyOnReturn: false }))
        if (String(words).includes("listening")) break;
      return child;
    }
    const first = await start();
    await connectTo({ everything: { url: `http://127.0.0.1:${port}/mcp` } });
    expect((await call("everything__get-sum", { a: 1, b: 2 })).text).toContain("3");
    first.kill("SIGKILL");
    await once(first, "exit");
    await start();
    expect((await call("everything__get-sum", { a: 2, b: 3 })).text).toContain("5");
  });
});

describe("Settings", () => {
  it("says why a server is not there, with no secret, and chat waits for none", async () => {
    const mute = await closedAfter(loopback(() => {}));
    const locked = await closedAfter(
      loopback((_, response) => json(response, 401, { error: "bad key hunter2hunter2" })),
    );
    const node = (code) => ({
      command: process.execPath,
      args: ["-e", code, "--", "--token", "hunter2b"],
      env: { PAT: "hunter2hunter2" },
    });
    const config = mcpConfig({
      mute: { url: mute.url },
      silent: node("process.stdin.resume()"),
      locked: { url: `${locked.url}/mcp?key=hunter2hunter2` },
      crashing: node("throw new Error('no good: ' + process.env.PAT + process.argv.at(-1))"),
      missing: { command: join(scratchFolder(), "absent") },
    });
    configure({ ...model.settings, ...config });
    expect((await (await newThread()).say("Write a haiku")).status).toBe("done");
    expect([(await stateOf("mute")).state, (await stateOf("silent")).state]).toEqual(["connecting", "connecting"]);
    for (const [name, words] of Object.entries({ locked: /refused/, crashing: /no good: …/, missing: /not found/ }))
      await expect.poll(async () => (await stateOf(name)).problem ?? "").toMatch(words);
    expect(JSON.stringify(await viewTools())).not.toContain("hunter2");
  });

  it("switches tools and servers, and follows the file", async () => {
    const notes = await closedAfter(mcpDouble());
    const path = await connectTo({ notes: { url: notes.url } });
    const thread = await newThread();
    model.script.push({ call: ["notes__read_note", {}] });
    const { approval } = await thread.say("Read my newest note");
    await switchTool({ tool: "notes__read_note", on: false });
    expect([(await thread.decide(approval, "approve")).calls[0].status, notes.calls]).toEqual(["failed", []]);
    expect(offered(model).filter((name) => /(read|send)_note/.test(name))).toEqual(["notes__send_note"]);
    await switchTool({ server: "notes", on: false });
    await thread.say("Write a note to Noor");
    expect([(await stateOf("notes")).state, offered(model).join()]).toEqual([
      "off",
      expect.not.stringContaining("notes__"),
    ]);
    await expect(switchTool({ server: "new", on: true, command: "x" })).rejects.toMatchObject({ code: "not_found" });

    await switchTool({ server: "notes", on: true });
    await switchTool({ tool: "notes__read_note", on: true });
    writeFileSync(path, "{");
    await expect
      .poll(viewTools)
      .toMatchObject({ problem: "mcp.json is not valid JSON at line 1.", servers: [{}, {}, { state: "ready" }] });
    writeFileSync(path, JSON.stringify({ mcpServers: { renamed: { url: notes.url } } }));
    expect((await viewTools()).servers.map(({ name }) => name)).toEqual(["expenses", "manim", "renamed"]);
  });
});

describe("Tavily's server is the web search", () => {
  const labelled = `Detailed Results:\n${RESULTS.map(({ title, url, content }) => `\nTitle: ${title}\nURL: ${url}\nContent: ${content}\nFavicon: x`).join("\n")}`;
  it.each([
    ["labelled text", labelled],
    ["JSON", JSON.stringify({ results: RESULTS })],
  ])("under the same approval and evaluator, when it sends %s", async (_, text) => {
    const more = [["tavily_search", "Search the web", () => ({ content: [{ type: "text", text }] })]];
    const tavily = await closedAfter(mcpDouble({ more }));
    await connectTo({ tavily: { url: `${tavily.url}?tavilyApiKey=tvly-secret` } });
    const thread = await newThread();
    const { approval } = await thread.say("Who won the harbour regatta today?");
    expect([approval, tavily.calls]).toMatchObject([{ kind: "web", provider: "Tavily (MCP)" }, []]);
    const turn = await thread.decide(approval, "approve", "harbour regatta winner");
    expect(tavily.calls).toEqual([["tavily_search", { query: "harbour regatta winner" }]]);
    expect(turn).toMatchObject({ route: "web", sources: [{ url: RESULTS[0].url, text: RESULTS[0].content }] });
    expect((await stateOf("tavily")).tools.map(({ title }) => title)).not.toContain("tavily_search");
  });
});
