import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { advance } from "@/components/chat/run-reader";
import { sendMessage } from "@/lib/modes/turns";
import { followRun } from "@/lib/runs/follow";
import { modelDouble } from "../doubles/models";
import { configure, newThread, runFootnote, sql } from "../support/in-process";

runFootnote();
const model = await modelDouble("openai");
afterAll(model.close);
beforeEach(() => {
  model.reset();
  configure({ ...model.settings, EMBEDDING_PROVIDER: "none", MODEL_SILENCE_SECONDS: "2" });
});

it.each([
  ["stalls before its first word", { text: "", cut: "stall" }, /sent nothing for 2 seconds\. Try again/],
  ["stalls part of the way", { text: "Once upon", cut: "stall" }, /sent nothing for 2 seconds\. Try again/],
  ["cuts its stream", { text: "Once upon", cut: true }, /broke off.*Try again/],
  [
    "sends what is not JSON",
    { text: "Once upon", cut: { raw: "data: \u0000<html>{\n\n" } },
    /could not be read\. Try again/,
  ],
  [
    "sends JSON of another shape",
    { text: "Once upon", cut: { raw: 'data: {"choices": 7}\n\n' } },
    /could not be read\. Try again/,
  ],
])("a provider that %s is reported, keeps what it wrote, and can be asked again", async (_, fault, message) => {
  const thread = await newThread();
  model.script.push(fault, { text: "The end." });
  expect(await thread.say("Write a saga")).toMatchObject({
    status: "failed",
    text: fault.text,
    error: expect.stringMatching(message),
  });
  expect(await thread.retry()).toMatchObject({ status: "done", text: "The end." });
});

it("asks again by itself after garbage that came before any text", async () => {
  model.script.push({ text: "", cut: { raw: "data: <html>\n\n" } }, { text: "The end." });
  expect(await (await newThread()).say("Write a saga")).toMatchObject({ status: "done", text: "The end." });
});

describe("the end of a stream", () => {
  it.each(["error", "abort", "insufficient_system_resource"])(
    "with the reason %s is an answer that broke off",
    async (finish) => {
      model.script.push({ text: "The dose", finish });
      expect(await (await newThread()).say("Write a saga")).toMatchObject({
        status: "failed",
        text: "The dose",
        error: `The model server’s answer broke off (${finish}). Try again in a moment.`,
      });
    },
  );

  it.each([{ finish: null }, { finish: "" }, { finish: "eos" }])(
    "with [DONE] and %j is a whole answer",
    async (ending) => {
      model.script.push({ text: "Owls hunt at night.", ...ending });
      expect(await (await newThread()).say("Write a saga")).toMatchObject({
        status: "done",
        text: "Owls hunt at night.",
      });
    },
  );

  it("that is a dropped connection says so", async () => {
    model.script.push({ text: "Once upon", cut: "drop" });
    expect(await (await newThread()).say("Write a saga")).toMatchObject({
      text: "Once upon",
      error: "The model server dropped the connection before the answer was finished. Try again.",
    });
  });

  const numbered = (count, line) =>
    Array.from({ length: count }, (_, index) => `${index + 1}. ${line(index)}\n`).join("");

  it("is made when a local model goes round in a loop", async () => {
    model.script.push({
      text: numbered(200, (index) => `You can view the date by swiping ${index % 2 ? "up" : "left"}.`),
    });
    const { status, text, notices } = await (await newThread()).say("Write a saga");
    expect([status, notices]).toEqual(["done", [expect.stringContaining("repeat itself")]]);
    expect(text).toContain("10. You can view the date by swiping up.");
    expect(text).not.toContain("20. ");
  });

  it.each([
    ["lines that differ by a figure", numbered(40, (index) => `The rent for this month is ${900 + index}.`)],
    ["a chorus", "Row the boat\nDown the stream\nOver the weir\nHome for tea\n\n".repeat(3)],
    ["an empty table", `| Day | Task |\n| --- | --- |\n${"| day | |\n".repeat(31)}`],
  ])("is not made early for %s", async (_, text) => {
    model.script.push({ text: `${text}\nThe end.` });
    const turn = await (await newThread()).say("Write a saga");
    expect([turn.text, turn.notices ?? []]).toEqual([`${text}\nThe end.`, []]);
  });

  it("that never comes is made, at the stated size", async () => {
    model.script.push({ cut: "never" });
    const { text, notices } = await (await newThread()).say("Write a saga");
    expect(notices).toEqual([expect.stringContaining("200,000 characters")]);
    expect(text.length).toBeGreaterThan(190_000);
    expect(text.length).toBeLessThanOrEqual(200_000);
    await expect.poll(() => model.calls("answer")[0].hungUp).toBe(true);
  });

  it.each([{ text: "", reasoning: "Hm, let me see." }, { text: "<think>Hm, let me see." }, { text: "" }])(
    "that is the cap, used up by reasoning, gives one call and the length notice: %j",
    async (reply) => {
      model.script.push({ ...reply, finish: "length" });
      const thread = await newThread();
      expect(await thread.say("Write a saga")).toMatchObject({
        status: "done",
        text: "",
        notices: [expect.stringContaining("length limit")],
      });
      expect(model.calls("answer")).toHaveLength(1);
      expect((await thread.view()).messages).toHaveLength(2);
    },
  );
});

it("takes back reasoning that only its end marked, and holds it back from then on", async () => {
  model.replies.answer = "The person wants a colour. Red?\n</think>\n\nBlue.";
  const { actor, id, view } = await newThread();
  const streamed = async () => {
    const events = await Array.fromAsync(followRun(actor, await sendMessage(actor, id, { text: "Write one colour" })));
    return {
      shown: events.reduce(advance, { seen: 0, answer: {} }).answer.text,
      deltas: events.map(({ delta = "" }) => delta).join(""),
    };
  };
  expect((await streamed()).shown).toBe("Blue.");
  expect((await view()).messages[1]).toMatchObject({ text: "Blue.", reasoning: "The person wants a colour. Red?" });
  expect((await streamed()).deltas).toBe("Blue.");
  model.replies.answer = "Green.";
  expect((await streamed()).deltas).toBe("Green.");
});

it("waits for a silent server for longer than Node's fetch would", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 100, bodyTimeout: 100 }));
  configure({ ...model.settings, EMBEDDING_PROVIDER: "none" });
  model.script.push({ text: "Late.", readMs: 2_000, delay: 2_000 });
  const turn = await (await newThread()).say("Write a saga").finally(() => setGlobalDispatcher(usual));
  expect([turn.text, turn.status, model.calls("answer").length]).toEqual(["Late.", "done", 1]);
});

describe("a refused request is sent again in the form that is asked for, once for all", () => {
  const refusal = (message) => ({ body: { error: { message, type: "invalid_request_error" } } });
  it.each([
    [
      "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
      (body) => body.max_tokens,
      { max_completion_tokens: 32_000 },
    ],
    [
      "max_tokens is too large: 32000. This model supports at most 4096 completion tokens.",
      (body) => body.max_tokens > 4_096,
      {},
    ],
    ["Unrecognized request argument supplied: stream_options", (body) => body.stream_options, { max_tokens: 32_000 }],
    [
      "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'.",
      (body) => body.tools && body.reasoning_effort !== "none",
      { tools: expect.any(Array) },
    ],
  ])("%s", async (message, isRefused, sent) => {
    model.refuse = ({ body, purpose }) => purpose === "answer" && isRefused(body) && refusal(message);
    const thread = await newThread();
    for (const text of ["Write a saga", "Write another"]) expect((await thread.say(text)).status).toBe("done");
    expect(model.calls("answer")).toHaveLength(3);
    expect(model.calls("answer")[2].body).toMatchObject(sent);
  });

  it.each([
    [
      "The `reasoning_content` in the thinking mode must be passed back to the API.",
      "Add them.",
      (sent) => sent !== "Add them.",
    ],
    [
      "The `reasoning_content` in the thinking mode must be passed back to the API.",
      undefined,
      (sent) => sent === undefined,
    ],
    ["property 'reasoning_content' is unsupported", "Add them.", (sent) => sent !== undefined],
  ])("%s (after reasoning %j)", async (message, reasoning, isRefused) => {
    model.refuse = ({ body }) =>
      body.messages.some((each) => each.tool_calls && isRefused(each.reasoning_content)) && refusal(message);
    model.script.push({ reasoning, call: ["calculator", { expression: "17 * 3" }] }, { text: "It is 51." });
    const thread = await newThread();
    expect(await thread.say("What is 17 * 3?")).toMatchObject({ status: "done", text: "It is 51." });
    expect(model.calls("answer").at(-1).body.messages.at(-1).role).toBe("tool");
    expect(await sql`select from messages where details ? 'thoughts'`).toEqual([]);
  });
});
