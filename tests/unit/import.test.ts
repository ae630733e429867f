import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withoutMarks } from "@/lib/lifecycle/import/chatgpt";
import { idMover, importedId } from "@/lib/lifecycle/import/ids";
import { readThreads } from "@/lib/lifecycle/import/read-threads";
import { Tally } from "@/lib/lifecycle/import/report";
import { fromIso, timeOf, toIso } from "@/lib/lifecycle/import/times";
import { parentsFirst } from "@/lib/lifecycle/import/tree";
import { bytesOf, chatGpt, MARCH_10, node } from "../support/exports";

async function read(content, chunkBytes = 65_536) {
  const bytes = bytesOf(content);
  async function* chunks() {
    for (let start = 0; start < bytes.length; start += chunkBytes) yield bytes.subarray(start, start + chunkBytes);
  }
  const tally = new Tally();
  const threads = await Array.fromAsync(
    readThreads([{ name: "This file", bytes: bytes.length, read: chunks }], tally.skip),
  );
  const messages = threads[0]?.messages ?? [];
  return {
    threads,
    messages,
    shown: messages.filter((message) => message.onCurrentBranch).map(({ text }) => text),
    skipped: Object.fromEntries(tally.report().skipped.map(({ reason, count }) => [reason, count])),
  };
}

describe("a ChatGPT export", () => {
  it("keeps every branch, and shows the one that was current", async () => {
    const mapping = {
      later: node("q", "assistant", "Second try", { create_time: MARCH_10 + 9 }),
      q: node(null, "user", "Question"),
      first: node("q", "assistant", "First try", { create_time: MARCH_10 + 5 }),
    };
    const conversation = { id: "c", create_time: MARCH_10, mapping };
    const { messages, shown } = await read([{ ...conversation, current_node: "first" }]);
    expect(messages.map(({ id, parentId }) => [id, parentId])).toEqual([
      ["q", null],
      ["later", "q"],
      ["first", "q"],
    ]);
    expect(shown).toEqual(["Question", "First try"]);
    expect((await read([conversation])).shown).toEqual(["Question", "Second try"]);
  });

  it("counts what it leaves out, and keeps what follows", async () => {
    const content = (content_type, fields) => ({ content: { content_type, ...fields } });
    const mapping = {
      a: node(null, "user", "Custom instructions", { metadata: { is_visually_hidden_from_conversation: true } }),
      b: node(
        "a",
        "user",
        "",
        content("multimodal_text", { parts: [{ content_type: "image_asset_pointer" }, "Plot it"] }),
      ),
      c: node("b", "assistant", "", content("thoughts", { thoughts: [] })),
      d: node("c", "assistant", "", {
        recipient: "python",
        ...content("code", { text: "print('```')", language: "python" }),
      }),
      e: node("d", "tool", "", content("execution_output", { text: "42" })),
      f: node("e", "tool", "A web page"),
      g: node("f", "assistant", "", content("hologram", {})),
      h: node("g", "assistant", "Done"),
      i: node("h", "assistant", " "),
    };
    const { shown, skipped } = await read([{ id: "c", mapping, current_node: "i" }, { id: "d", create_time: 1 }, null]);
    expect(shown).toEqual(["Plot it", "````python\nprint('```')\n````", "```\n42\n```", "Done"]);
    expect(skipped).toEqual({
      hidden: 1,
      media: 1,
      reasoning: 1,
      tool: 1,
      unknown: 1,
      emptyMessage: 1,
      emptyThread: 1,
      notConversation: 1,
    });
  });

  it.each([
    ["It is sunny. \uE200cite\uE202turn0search1\uE202turn0news2\uE201", "It is sunny."],
    ['Visit \uE200entity\uE202["city","Porto","in Portugal"]\uE201 in May', "Visit Porto in May"],
    [
      "It opens at six【12†source】 and shuts at ten 【4:0†hours.pdf】.【注意】",
      "It opens at six and shuts at ten.【注意】",
    ],
    ["Ask \uE200entity\uE202Ada Lovelace\uE201.", "Ask Ada Lovelace."],
    ["\uE203Quoted\uE204 and cut \uE200off", "Quoted and cut off"],
  ])("drops citation marks and keeps names: %j", (text, plain) => expect(withoutMarks(text)).toBe(plain));

  it("loses no message to a cycle, a missing parent or a parent known only by its children", async () => {
    const mapping = {
      a: node("b", "user", "A"),
      b: node("a", "assistant", "B"),
      c: { ...node("gone", "user", "C"), children: ["d"] },
      d: node(undefined, "assistant", "D"),
    };
    const { messages } = await read([{ mapping }]);
    expect(messages.map(({ id, parentId }) => [id, parentId])).toEqual([
      ["b", null],
      ["a", "b"],
      ["c", null],
      ["d", "c"],
    ]);
  });

  it("keeps a branch in order when times are missing, equal or slightly out", async () => {
    const times = [null, MARCH_10, MARCH_10 - 0.5, null, (MARCH_10 + 60) * 1000];
    const mapping = Object.fromEntries(
      times.map((create_time, n) => [`m${n}`, node(`m${n - 1}`, "user", "Hi", { create_time })]),
    );
    const { messages } = await read([{ mapping, create_time: MARCH_10 }]);
    expect(messages.map(({ at }) => at - MARCH_10 * 1e6)).toEqual([0, 1, 2, 3, 60e6]);
  });

  it("reads a thread of 30,000 messages, listed last first", async () => {
    const { mapping, ...rest } = chatGpt("long", Array(30_000).fill("Hi"));
    const { shown } = await read([{ ...rest, mapping: Object.fromEntries(Object.entries(mapping).reverse()) }]);
    expect(shown).toHaveLength(30_000);
  });
});

describe("a Claude export", () => {
  const said = (uuid, sender, fields) => ({ uuid, sender, created_at: "2024-03-10T09:00:00.123456Z", ...fields });

  it("reads text blocks, falls back on the text, and fences attachments", async () => {
    const chat_messages = [
      said("a", "human", {
        text: "Read this",
        attachments: [{ file_name: "cv.txt", extracted_content: "I live in Gotham." }],
      }),
      said("b", "assistant", {
        text: "Hmm. Yes",
        content: [{ type: "thinking" }, { type: "tool_use" }, { type: "text", text: "Yes" }, { type: "new" }],
      }),
      said("b", "assistant", { text: "Again" }),
    ];
    const { threads, messages, shown, skipped } = await read([
      { uuid: "c", name: "", chat_messages },
      { uuid: "d", chat_messages: [] },
    ]);
    expect(shown).toEqual(["Read this\n\ncv.txt:\n```\nI live in Gotham.\n```", "Yes"]);
    expect(messages.map(({ at }) => toIso(at))).toEqual(["2024-03-10T09:00:00.123456Z", "2024-03-10T09:00:00.123457Z"]);
    expect(threads[0].title).toMatch(/^Read this/);
    expect(skipped).toEqual({ reasoning: 1, tool: 1, unknown: 1, repeatedId: 1, emptyThread: 1 });
  });

  it("makes a sibling of an edited message", async () => {
    const root = { parent_message_uuid: "00000000-0000-4000-8000-000000000000" };
    const chat_messages = [
      said("a", "human", { text: "Tpyo", ...root }),
      said("b", "assistant", { text: "What?", parent_message_uuid: "a" }),
      said("c", "human", { text: "Typo", ...root, created_at: "2024-03-10T09:05:00Z" }),
    ];
    const { messages, shown } = await read([{ uuid: "c", chat_messages }]);
    expect(messages.map(({ parentId }) => parentId)).toEqual([null, "a", null]);
    expect(shown).toEqual(["Typo"]);
  });
});

describe("any file", () => {
  const json = JSON.stringify([chatGpt("c", ["Größe 🙂 日本語"])], null, 2);

  it.each([
    ["UTF-8", Buffer.from(json)],
    ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF\r\n${json}\r\n`)],
    ["UTF-16", Buffer.from(`\uFEFF${json}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${json}`, "utf16le").swap16()],
  ])("reads the same in %s, wherever it is split", async (_, bytes) => {
    expect((await read(bytes, 3)).shown).toEqual(["Größe 🙂 日本語"]);
  });

  const api = (message) => ({ threads: [{ messages: [{ role: "user", text: "Hi", ...message }] }] });
  it.each([
    ["is cut short", json.slice(0, -1), /breaks off after 1 whole conversation/],
    ["is broken", json.replace(":", ""), /JSON is not valid before the end of its first/],
    ["goes on after its end", `${json}[]`, /JSON is not valid/],
    ["is not JSON", "<html>", /not JSON/],
    ["is in Latin-1", Buffer.from(json, "latin1"), /not text in UTF-8/],
    ["is other JSON", { account: { threads: [] } }, /neither a list of conversations/],
    [
      "is Claude's manifest",
      { version: 1, data_files: [{ filename: "conversations-000.zip" }] },
      /download the ZIP with the conversations/,
    ],
    ["lists other things", [{ email: "ada@example.com" }], /not of ChatGPT or Claude conversations/],
    ["is nested without end", "[".repeat(5_000), /nested more than/],
    [
      "has too large a conversation",
      `[{"title":"${"a".repeat(65 * 2 ** 20)}"}]`,
      /number 1, that is larger than 64 MB/,
    ],
    ["has a wrong role", api({ role: "wizard" }), /threads\.0\.messages\.0\.role: must be user or assistant/],
    ["has an ambiguous date", api({ at: "01/02/2024" }), /messages\.0\.at: must be a time in ISO 8601/],
  ])("is refused with its cause if it %s", async (_, content, cause) => {
    await expect(read(content)).rejects.toThrow(cause);
  });

  it("survives a value of any type in any field", async () => {
    const any = fc.jsonValue({ maxDepth: 2 });
    const some = (fields) => fc.oneof({ arbitrary: fc.record(fields, { requiredKeys: [] }), weight: 5 }, any);
    const or = (...values) => fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 3 }, any);
    const id = or("a", "b", "__proto__", "\0");
    const text = or("Hi", "\0\ud800");
    const content = some({ content_type: or("text", "code"), parts: fc.oneof(fc.array(text), any), text });
    const message = some({ author: some({ role: or("user", "assistant") }), create_time: any, content, metadata: any });
    const mapping = fc.dictionary(fc.constantFrom("a", "b", "c"), some({ parent: id, children: any, message }));
    const turn = some({
      uuid: id,
      parent_message_uuid: id,
      sender: or("human"),
      created_at: any,
      text,
      content: any,
      attachments: any,
    });
    const conversation = fc.oneof(
      fc.record({ id, title: text, create_time: any, current_node: id, mapping }),
      fc.record({ uuid: id, name: text, created_at: any, chat_messages: fc.array(turn) }),
    );
    await fc.assert(
      fc.asyncProperty(conversation, async (item) => {
        const { threads, messages } = await read([item]);
        for (const thread of threads) expect(JSON.stringify(thread)).not.toMatch(/(?<!\\)\\u(0000|d800)/);
        for (const { at } of messages) expect(fromIso(toIso(at))).toBe(at);
        expect(messages.some((each) => each.onCurrentBranch)).toBe(threads.length > 0);
      }),
      { seed: 4, numRuns: 500 },
    );
  });
});

it.each([
  ["2024-03-10", "2024-03-10T00:00:00.000000Z"],
  ["2024-03-10 09:30", "2024-03-10T09:30:00.000000Z"],
  ["2024-03-10T09:30:00.5+0530", "2024-03-10T04:00:00.500000Z"],
  ["1969-12-31T23:59:59.999999Z", "1969-12-31T23:59:59.999999Z"],
  [1710061200.25, "2024-03-10T09:00:00.250000Z"],
  ["2024-02-30T09:30:00Z", undefined],
  [1e300, undefined],
])("reads the time %j", (value, iso) => expect(timeOf(value) && toIso(timeOf(value))).toBe(iso));

it("puts any graph in an order in which parents come first", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(12), { maxLength: 10 }), (parents) => {
      const ordered = parentsFirst(parents.map((parent, n) => ({ id: String(n), parentId: String(parent) })));
      const ids = ordered.map(({ id }) => id);
      expect(new Set(ids).size).toBe(parents.length);
      for (const [place, { parentId }] of ordered.entries()) expect([null, ...ids.slice(0, place)]).toContain(parentId);
    }),
    { seed: 4 },
  );
});

it("gives a conversation one id in a profile, by whichever way it came", () => {
  const [ada, ben] = [crypto.randomUUID(), crypto.randomUUID()];
  expect(idMover(ada, ben)(importedId(ada, "thread"))).toBe(importedId(ben, "thread"));
  expect(importedId(ada, "thread")).toMatch(/^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/);
});

it("reads a file the same in any pieces, and one with any bytes spoilt or cut off, or refuses it in its own words", async () => {
  const mapping = { q: node(null, "user", 'Zoë asks "why" 🫖'), a: node("q", "assistant", "Because\nof \\ this") };
  const whole = Buffer.from(JSON.stringify([{ id: "c", title: "T", create_time: MARCH_10, mapping }]));
  const expected = await read(whole);
  const place = fc.nat(whole.length - 1);
  const holds = async (step, changes, end) => {
    expect(await read(whole, step)).toEqual(expected);
    const spoilt = Buffer.from(whole);
    for (const [at, byte] of changes) spoilt[at] = byte;
    await read(spoilt.subarray(0, end), step).catch((error) =>
      expect(error.message).toMatch(/Nothing was imported\.$/),
    );
  };
  const changes = fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 200 }), changes, fc.option(place, { nil: undefined, freq: 2 }), holds),
    { seed: 6, numRuns: 500 },
  );
});
