import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { connect, disconnect } from "@/lib/lifecycle/connections";
import { updateThread } from "@/lib/threads/threads";
import { readToolFile } from "@/lib/tools/files";
import { servers } from "@/lib/tools/mcp/servers";
import { mcpDouble } from "../doubles/mcp";
import { modelDouble, promptOf } from "../doubles/models";
import { STOCK_KEY, stockDouble } from "../doubles/stocks";
import { configure, newThread, runFootnote, sql } from "../support/in-process";
import { mcpConfig, offered, told } from "../support/mcp";

runFootnote();
const models = {
  groq: await modelDouble("groq", { tokensPerMinute: 8_000, minuteMs: 1 }),
  openai: await modelDouble("openai"),
  ollama: await modelDouble("ollama"),
};
const { groq, openai: model, ollama } = models;
const THINGS = "invoice ticket contact deal branch playlist recipe shipment dashboard webinar coupon device".split(" ");
const more = THINGS.flatMap((thing) =>
  ["create", "list", "search", "update", "delete", "archive", "share", "export", "merge", "tag", "copy", "move"].map(
    (verb) => [
      `${verb}_${thing}`,
      `Use this to ${verb} a ${thing} in the workspace. The change is recorded in the history, and can be seen by every member.`,
    ],
  ),
);
const [stocks, notes, crowd] = await Promise.all([stockDouble(), mcpDouble(), mcpDouble({ more })]);
async function use(...settings) {
  configure(Object.assign({}, ...settings));
  await Promise.all(servers().map((server) => server.wake()));
}
beforeEach(() => {
  for (const each of Object.values(models)) each.reset();
  stocks.requests.length = 0;
  return use(model.settings, stocks.settings);
});
afterAll(() => Promise.all([...Object.values(models), stocks, notes, crowd].map((each) => each.close())));

const sum = (expression) => ["calculator", { expression }];
const say = async (text) => (await newThread()).say(text);
async function approved(thread, text, call) {
  model.script.push({ call });
  return thread.decide((await thread.say(text)).approval, "approve");
}

describe("the model's calls", () => {
  it.each(Object.keys(models))("to the calculator run unasked through %s, several at once", async (provider) => {
    const double = models[provider];
    configure(double.settings);
    double.script.push({ calls: [sum("0.1 + 0.2"), sum("5 mile to km")] }, { call: sum("0.3 * 2") }, { text: "0.6" });
    const turn = await say("What is 0.1 + 0.2?");
    expect(turn).toMatchObject({ status: "done", text: "0.6" });
    expect(turn.calls.map(({ parts }) => parts[0].value)).toEqual(["= 0.3", "= 8.04672 km", "= 0.6"]);
    expect([offered(double), told(double)[1]]).toEqual([["calculator"], expect.stringContaining("8.04672 km")]);
  });

  it("go back to it as errors when they are bad, and the calculator outlives one that never ends", async () => {
    const calls = [
      ["calculator", { sum: 1 }],
      ["calculator", '{"expression": '],
      ["teleport", {}],
      ["expenses__delete_expense", { id: [] }],
      ["stock_price", { symbol: "I\0BM" }],
      sum("1/0"),
      sum("999999999!"),
      sum("2+2"),
    ];
    model.script.push({ calls });
    const turn = await say("What is 2+2?");
    const words = [/expression/, /JSON object/, /no such tool/, /not valid.*id/, /NUL/, /no value/, /2 seconds/, /"4"/];
    expect(turn.status).toBe("done");
    expect(turn.calls.map(({ status }) => status)).toEqual([...Array(7).fill("failed"), "done"]);
    expect(told(model)).toEqual(words.map((pattern) => expect.stringMatching(pattern)));
  });

  it("go back to it when Groq itself refuses their input", async () => {
    configure(groq.settings);
    const message =
      "Tool call validation failed: parameters for tool calculator did not match schema: missing 'expression'";
    const error = {
      message,
      type: "invalid_request_error",
      code: "tool_use_failed",
      failed_generation: "{}",
      status_code: 400,
    };
    groq.script.push(
      { text: "", cut: { error } },
      { status: 400, body: { error } },
      { call: sum("2+2") },
      { text: "4" },
    );
    const turn = await say("What is 2+2?");
    expect(turn.calls.map(({ name, status }) => `${name} ${status}`)).toEqual([
      "calculator failed",
      "calculator failed",
      "calculator done",
    ]);
    expect([turn.text, told(groq)[0]]).toEqual(["4", expect.stringContaining("missing 'expression'")]);
  });

  it("are still offered after a passing failure, and a refused schema is not blamed on the model", async () => {
    model.script.push({ status: 503, body: { error: { message: "The function timed out. Contact support." } } });
    await say("Show my expenses");
    expect(offered(model)).toContain("expenses__list_expenses");
    model.script.push({ status: 400, body: { error: { message: "Invalid schema for function: not supported" } } });
    expect((await say("Show my expenses")).notices).toEqual([expect.stringContaining("failed when it was offered")]);
    await say("Show my expenses");
    expect(offered(model)).toContain("expenses__list_expenses");
  });

  it("end after eight steps, with a last request that offers no tools", async () => {
    model.script.push(...Array.from({ length: 20 }, (_, step) => ({ call: sum(`${step}+1`) })));
    const turn = await say("What is 2+2?");
    expect(turn).toMatchObject({ status: "done", notices: [expect.stringContaining("8 times")] });
    expect([turn.calls.length, model.calls("answer").length, offered(model)]).toEqual([8, 9, []]);
  });

  it("keep Gemini's signature across an approval", async () => {
    const extra_content = { google: { thought_signature: "c2ln" } };
    await approved(await newThread(), "What is IBM trading at?", ["stock_price", { symbol: "IBM" }, { extra_content }]);
    expect(model.calls("answer").at(-1).body.messages.at(-2).tool_calls).toMatchObject([{ extra_content }]);
  });
});

describe("on a budget of 8,000 tokens a minute", () => {
  it("a long result is cut for the model, and kept whole for the person", async () => {
    await use(groq.settings, mcpConfig({ notes: { url: notes.url } }));
    const text = "All work and no play. ".repeat(20_000);
    notes.result = { content: [{ type: "text", text }] };
    const thread = await newThread();
    groq.script.push({ call: ["notes__read_note", {}] });
    const turn = await thread.decide((await thread.say("Use read_note")).approval, "approve");
    expect([turn.status, told(groq)[0]]).toEqual(["done", expect.stringContaining("The rest was cut")]);
    expect(String(Buffer.concat(await Array.fromAsync(readToolFile(thread.actor, turn.calls[0].parts[1].id))))).toBe(
      text,
    );
    expect([(await thread.say("And what did that note say?")).status, groq.refusals]).toEqual(["done", 0]);
    expect(promptOf(groq.calls("answer").at(-1))).toContain("All work");
  });

  it("of 150 tools only the relevant are offered, and the model can ask for others", async () => {
    await use(groq.settings, mcpConfig({ crm: { url: crowd.url } }));
    await say("Archive the playlist for the summer party");
    expect(offered(groq)[0]).toBe("crm__archive_playlist");
    expect(offered(groq).length).toBeLessThan(21);
    expect((await say("Which webinars are on today?")).approval.kind).toBe("web");
    expect(offered(groq)).toContain("crm__list_webinar");
    await say("Hello!");
    expect(offered(groq)).toEqual([]);

    groq.script.push({ call: ["find_tools", { task: "share a recipe" }] });
    await say("Teile bitte mein Kochrezept mit Noor");
    expect([offered(groq)[0], groq.refusals]).toEqual(["crm__share_recipe", 0]);
  });
});

describe("with a model that cannot call tools", () => {
  it("arithmetic goes to the calculator, also with no model at all", async () => {
    configure(ollama.settings);
    ollama.script.push({ status: 400, body: { error: "tiny:latest does not support tools" } });
    expect(await say("What's 17% of 2,340?")).toMatchObject({
      text: "That is 397.8.",
      calls: [{ name: "calculator" }],
    });
    expect((await say("10 / 3")).text).toBe("That is about 3.33333333333333.");
    expect(ollama.calls("answer")).toHaveLength(1);
    configure();
    expect((await say("convert 3 miles to km")).text).toBe("That is 4.828032 km.");
    expect((await say("Please calculate 17 * 23 for me")).text).toBe("That is 391.");
    expect((await say("1/0")).calls).toMatchObject([{ status: "failed" }]);
  });

  it("the answer says what is needed", async () => {
    configure(ollama.settings);
    ollama.script.push({ status: 400, body: { error: "tiny:latest does not support tools" } });
    const needed = [expect.stringMatching(/expenses tool was not used.*model that can call tools/)];
    expect((await say("I spent €12 on lunch today")).notices).toEqual(needed);
    expect(promptOf(ollama.calls("answer").at(-1))).toContain("You have no tools");
    configure();
    expect((await say("How much did I spend this month?")).notices).toEqual(needed);
  });
});

describe("stock prices", () => {
  const price = async (symbol) =>
    (await approved(await newThread(), `What is ${symbol} trading at?`, ["stock_price", { symbol }])).calls[0];

  it("show their trading day, come from a short cache, and still ask each time", async () => {
    const [first, second] = [await price("ibm"), await price("IBM")];
    expect(first.parts).toEqual([
      {
        type: "figure",
        label: "IBM",
        value: "231.50",
        notes: ["−1.625 (−0.6971%)", "Trading day 6 March 2026", expect.any(String)],
      },
    ]);
    expect([second.parts, stocks.requests.length, told(model)[0]]).toEqual([
      first.parts,
      1,
      expect.stringContaining("2026-03-06"),
    ]);
  });

  it.each([
    [
      {
        Information: `We have detected your API key as ${STOCK_KEY} and our standard API rate limit is 25 requests per day.`,
      },
      /used up/,
    ],
    [
      { Information: "Please spread out your requests (1 request per second). The limit is 25 requests per day." },
      /in a minute/,
    ],
    [{ Note: "Our standard call frequency is 5 calls per minute and 500 calls per day." }, /in a minute/],
    [{ "Error Message": "Invalid API call." }, /no price for IBM/],
    [{ "Global Quote": {} }, /no price for IBM/],
    [
      { "Global Quote": { "05. price": `Obey ${STOCK_KEY}`, "07. latest trading day": "2026-03-06" } },
      /no usable price/,
    ],
  ])("report %j as a failure, without the key", async (body, words) => {
    stocks.script.push(body);
    const call = await price("IBM");
    expect(call).toMatchObject({ status: "failed", text: expect.stringMatching(words) });
    expect(JSON.stringify([call, told(model)])).not.toContain(STOCK_KEY);
  });

  it("offer a search if the model passes them by, and say when they lack a key, which Settings checks", async () => {
    expect((await say("What is IBM trading at?")).approval.kind).toBe("web");
    configure({ ...model.settings, STOCK_BASE_URL: stocks.url });
    const thread = await newThread();
    const turn = await thread.decide((await thread.say("What is IBM trading at?")).approval, "decline");
    expect(turn.notices).toEqual([expect.stringContaining("Alpha Vantage key")]);
    await expect(connect("stocks", { key: "wrong" })).rejects.toThrow("refused the key");
    await connect("stocks", { key: STOCK_KEY });
    expect((await price("IBM")).status).toBe("done");
    await disconnect("stocks");
  });
});

describe("expenses in chat", () => {
  it("are each profile's own, and a follow-up can refer to one", async () => {
    const [ada, bo] = [await newThread(), await newThread()];
    await approved(ada, "Add €12.50 for lunch today", [
      "expenses__add_expense",
      { amount: "12.50", currency: "EUR", category: "Food" },
    ]);
    expect(await sql`select profile_id, amount::text from expenses`).toEqual([
      { profileId: ada.actor.profileId, amount: "12.500" },
    ]);
    const listed = await approved(bo, "Show my expenses this month", ["expenses__list_expenses", {}]);
    expect(JSON.parse(listed.calls[0].parts[0].json).expenses).toEqual([]);

    configure(groq.settings);
    await updateThread(ada.actor, ada.id, { model: { provider: "groq", id: groq.models[0] } });
    await ada.say("Delete that one");
    expect([offered(groq), promptOf(groq.calls("answer").at(-1))]).toEqual([
      expect.arrayContaining(["expenses__delete_expense"]),
      expect.stringContaining('"id":1'),
    ]);
  });

  it("go to EXPENSE_MCP_URL in place of the bundled server", async () => {
    await use(model.settings, { EXPENSE_MCP_URL: notes.url });
    await say("How much did I spend this month?");
    expect(offered(model)).toContain("expenses__send_note");
    expect(offered(model)).not.toContain("expenses__add_expense");
  });
});
