import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { keptParts } from "@/lib/tools/kept-parts";
import { toolsOf } from "@/lib/tools/mcp/as-tools";
import { readConfig } from "@/lib/tools/mcp/config";
import { outcomeOf } from "@/lib/tools/mcp/outcome";
import { visible } from "@/lib/visible";
import { scratchFolder } from "../support/environment";

const path = join(scratchFolder(), "mcp.json");
function read(content) {
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return readConfig(path);
}

describe("the file of servers", () => {
  const text = '{\r\n// mine\r\n"mcpServers": {"café": {"command": "npx", "args": ["-y", 8,],},}}';
  it.each([
    ["UTF-8", Buffer.from(text)],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`)],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["UTF-16, big-endian", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("is read in %s, with comments and trailing commas", (_, bytes) => {
    expect(read(bytes)).toMatchObject([
      { name: "café", launch: { command: "npx", args: ["-y", "8"], cwd: dirname(path) } },
    ]);
  });

  it.each([
    ["Windows-1252", Buffer.from(text, "latin1")],
    ["UTF-16 with no mark", Buffer.from(text.replace("é", "e"), "utf16le")],
  ])("is refused in %s, with the cause", (_, bytes) => {
    expect(() => read(bytes)).toThrow("Save it as UTF-8");
  });

  it("takes other clients' spellings, and variables that it names", () => {
    vi.stubEnv("WIKI_TOKEN", "s3cret-token");
    const variable = (name) => `\${${name}}`;
    const servers = read({
      servers: {
        a: {
          type: "http",
          url: "https://wiki.example/mcp",
          headers: { Authorization: `Bearer ${variable("env:WIKI_TOKEN")}` },
        },
        b: { serverUrl: `https://${variable("WIKI_HOST:-other.example")}/mcp`, autoApprove: ["all"] },
        c: { command: "x", disabled: true },
      },
    });
    expect(servers.map(({ launch }) => launch)).toEqual([
      { type: "http", url: "https://wiki.example/mcp", headers: { Authorization: "Bearer s3cret-token" } },
      { type: "http", url: "https://other.example/mcp", headers: {} },
    ]);
    expect(servers[0].secrets).toContain("s3cret-token");
  });

  it("lets a bad entry spoil only itself", () => {
    const mcpServers = {
      a: {},
      b: { command: "x", args: "-y" },
      c: { url: "file:///x" },
      d: { command: "\x24{UNSET_NAME}" },
      e: { command: "x" },
    };
    expect(read({ mcpServers }).map(({ problem }) => problem?.split("used: ")[1])).toEqual([
      "it needs a command or a url.",
      expect.stringContaining("args"),
      "its url must start with http:// or https://.",
      "it names the variable UNSET_NAME, which is not set.",
      undefined,
    ]);
  });

  it.each([
    ['{\n"mcpServers": {\n"a": {"env": {"KEY": s3cret}}}}', "mcp.json is not valid JSON at line 3."],
    ["", "mcp.json is not valid JSON at line 1."],
    ["[]", "mcp.json must hold an object named mcpServers."],
  ])("says what is wrong with %j, without quoting it", (content, message) =>
    expect(() => read(content)).toThrow(new Error(message)),
  );
});

it("gives every tool a distinct name that providers accept", () => {
  const definitions = ["get.user", "get/user", "get_user", "x".repeat(100), `${"x".repeat(100)}y`, "天気"].map(
    (name) => ({ name, inputSchema: { type: "object" } }),
  );
  const names = ["my server", "my_server", "7", "a__b", "a"].flatMap((name) =>
    toolsOf({ name, definitions: [...definitions] }).map((tool) => tool.name),
  );
  expect(new Set(names).size).toBe(30);
  expect(names.filter((name) => !/^[A-Za-z][\w-]{0,63}$/.test(name))).toEqual([]);
});

it("shows a result once, though it comes as text and as a structure", () => {
  const text = (text) => [{ type: "text", text }];
  expect(outcomeOf({ content: text('{ "a": 1 }'), structuredContent: { a: 1 } }).parts).toEqual([
    { type: "data", json: '{"a":1}' },
  ]);
  expect(outcomeOf({ content: text("Hi"), structuredContent: { content: "Hi" } }).parts).toEqual(text("Hi"));
  expect(outcomeOf({ content: text("Two rows"), structuredContent: [1, 2] }).text).toBe("Two rows\n[1,2]");
});

it("keeps long text whole as a file, and says what it leaves out", () => {
  const [start, file] = keptParts([{ type: "text", text: `\0${"word ".repeat(10_000)}` }]);
  expect([start.text.length <= 2_000, file.name, file.content.length]).toEqual([true, "result.txt", 50_000]);
  const big = { type: "new-file", name: "a.bin", mime: "x/y", content: Buffer.alloc(15 * 2 ** 20) };
  expect(keptParts([big, big])[1].text).toBe("a.bin was left out: a result can hold 25 MB of files.");
  expect(keptParts(Array(40).fill({ type: "text", text: "x" })).at(-1).text).toBe(
    "10 more pieces of this result did not fit.",
  );
});

it("shows the characters that could hide part of an input, and leaves emoji and Persian alone", () => {
  expect(visible("a\u202eb\u200bc\u{e0041}\rd\u200de")).toBe("a⟨U+202E⟩b⟨U+200B⟩c⟨U+E0041⟩⟨U+000D⟩d⟨U+200D⟩e");
  const ordinary = "👩‍💻 ❤️ می‌خواهم\n\tx";
  expect(visible(ordinary)).toBe(ordinary);
});
