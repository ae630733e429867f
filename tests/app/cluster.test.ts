import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startDouble, tagged } from "@/bench/rig/double";
import { eventsOf, Person } from "@/bench/rig/person";
import { startPooler } from "@/bench/rig/postgres";
import { freePort, json, loopback } from "../doubles/loopback";
import { freshDatabase, isolated, scratchFolder } from "../support/environment";
import { client, footnote, launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

const TOKEN = "token-for-the-metrics";
const MOST_ANSWERS = 25;

it.each(["web", "worker"])("a %s of its own says that it needs a shared Postgres", async (role) => {
  expect(await footnote(isolated({ FOOTNOTE_DATA_DIR: scratchFolder() }), role)).toEqual({
    code: 1,
    output: expect.stringContaining("needs a shared Postgres"),
  });
});

describe.runIf(process.env.TEST_POSTGRES_URL)("two webs and two workers", () => {
  let double;
  let pooler;
  let collector;
  let webs;
  let workers;
  /** One person, at each web. */
  let here;
  let there;
  beforeAll(async () => {
    double = await startDouble(20);
    collector = await loopback((_, response) => json(response, 200, {}));
    const database = await freshDatabase("postgres");
    pooler = process.env.TEST_PGBOUNCER && (await startPooler(database.DATABASE_URL, 4));
    const settings = {
      ...double.settings,
      ...database,
      DATABASE_URL: pooler?.url ?? database.DATABASE_URL,
      EMBEDDING_PROVIDER: "none",
      ENTAILMENT_MODEL: "none",
      RERANKER_MODEL: "none",
      FOOTNOTE_MAX_ANSWERS: String(MOST_ANSWERS),
      FOOTNOTE_SHUTDOWN_SECONDS: "60",
      FOOTNOTE_METRICS_TOKEN: TOKEN,
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_HEADERS: "x-team=collector-secret",
    };
    const start = async (role) =>
      launch({ ...settings, FOOTNOTE_WORKER_METRICS_PORT: String(await freePort()) }, { role });
    const all = await Promise.all(["web", "web", "worker", "worker"].map(start));
    for (const { output } of all) expect(output).toContain("is running");
    [webs, workers] = [all.slice(0, 2), all.slice(2)];
    here = await newProfile(webs[0]);
    there = client(webs[1], here.profileId);
  });
  afterAll(async () => {
    await Promise.all([...webs, ...workers].map((each) => each.stop()));
    await Promise.all([pooler?.stop(), collector.close(), double.stop()]);
  });

  const settled = () => expect.poll(async () => (await there.get("/health")).pendingJobs).toBe(0);
  const scrape = (url, token = TOKEN) =>
    fetch(`${url}/metrics`, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  /** Resolves once the answer has begun, to its thread and to the turn that it will end in. */
  async function begin(tag, words, gap = 50) {
    const thread = await here.thread();
    const began = Promise.withResolvers();
    const { text, answer } = tagged(tag, words, gap);
    const heard = new Person(webs[0].url, here.profileId).say(thread, text, { text: began.resolve });
    await Promise.race([began.promise, heard]);
    return { thread, answer, heard };
  }

  it("follows on one web a run that began on the other", async () => {
    const { thread, answer, heard } = await begin("followed", 120);
    const { runId } = await there.get(`/threads/${thread}`);
    const events = await Array.fromAsync(eventsOf(await there.request("GET", `/runs/${runId}/events`)));
    expect(events.map(({ delta }) => delta ?? "").join("")).toBe(answer);
    expect((await heard).streamed).toBe(answer);
  });

  it("takes an approval on the other web, and searches once when both are told", async () => {
    const { approval } = await here.say(await here.thread(), "What is the weather in Oslo today?");
    const decide = (web) => web.post(`/approvals/${approval.id}`, { decision: "approve", query: "oslo weather" });
    const second = await here.say(await here.thread(), "What is the weather in Lima today?");
    expect(await there.post(`/approvals/${second.approval.id}`, { decision: "approve" })).toMatchObject({
      status: "done",
      route: "web",
    });
    expect((await Promise.all([here, there].map(decide))).map(({ http }) => http).sort()).toEqual([200, 409]);
    expect(await double.count("search oslo weather")).toBe(1);
  });

  it("refuses past capacity and stores nothing, stops runs from the other web, and does each job once", async () => {
    const tags = Array.from({ length: MOST_ANSWERS }, (_, n) => `full${n}`);
    const runs = await Promise.all(tags.map((tag) => begin(tag, 2_000, 250)));
    const thread = await here.thread();
    const refused = await here.request("POST", `/threads/${thread}/messages`, { text: "hello" });
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "2"]);
    expect((await here.get(`/threads/${thread}`)).messages).toEqual([]);
    // It comes before any query, even the one that finds who is asking.
    expect((await fetch(refused.url, { method: "POST" })).status).toBe(503);

    for (const { thread } of runs) await there.post(`/threads/${thread}/stop`);
    for (const [n, { answer, heard }] of runs.entries()) {
      const { turn, streamed } = await heard;
      expect(turn.status).toBe("stopped");
      expect([answer.startsWith(turn.text), answer.startsWith(streamed), streamed.split(" ")[0]]).toEqual([
        true,
        true,
        `full${n}.0`,
      ]);
    }
    expect((await here.say(thread, "hello")).status).toBe("done");
    await settled();
    expect(await Promise.all(tags.map((tag) => double.count(`title ${tag}`)))).toEqual(tags.map(() => 1));
  });

  it("gives its metrics only for the token", async () => {
    const ofWorkers = workers.map(({ settings }) => `http://127.0.0.1:${settings.FOOTNOTE_WORKER_METRICS_PORT}`);
    for (const url of [webs[0].url, ofWorkers[0]])
      for (const token of ["", "wrong"]) expect((await scrape(url, token)).status).toBe(401);
    const text = (await Promise.all([webs[0].url, ...ofWorkers].map(async (url) => (await scrape(url)).text()))).join(
      "",
    );
    for (const series of [
      'http_request_seconds_count{method="POST",route="/api/v1/threads/[id]/messages",status="503"} 2\n',
      'graph_step_seconds_count{step="understand"}',
      'model_call_seconds_count{purpose="answer",provider="openai",outcome="done"}',
      'model_tokens_total{purpose="title",provider="openai",direction="output"}',
      'job_seconds_count{task="title-thread",outcome="done"}',
      'queue_jobs{queue="documents",state="due"} 0',
      "database_up 1",
    ])
      expect(text).toContain(`footnote_${series}`);
  });

  it("logs and traces one request through web, graph and worker, without anyone's words or secrets", async () => {
    const { key } = await here.post("/keys", { name: "Zanzibar" });
    const thread = await here.thread();
    await here.upload(thread, await makePdf(["Zanzibar", ...KETTLE]), "Zanzibar.pdf");
    await here.get("/threads?q=Zanzibar");
    await here.get("/Zanzibar", undefined, { "x-request-id": "Zanzibar-Zanzibar" });
    await fetch(`${webs[0].url}/t/Zanzibar`);
    const reply = await client(webs[0], undefined, key).request("POST", `/threads/${thread}/messages`, {
      text: "Write about Zanzibar",
    });
    const requestId = reply.headers.get("x-request-id");
    await reply.text();

    const output = () => [...webs, ...workers].map((each) => each.log).join("");
    const lines = () =>
      output()
        .split("\n")
        .filter((line) => line)
        .map((line) => JSON.parse(line));
    const caused = () => lines().filter((line) => line.requestId === requestId);
    await expect
      .poll(() => caused().map(({ process, msg, task }) => `${process} ${task ?? msg}`))
      .toEqual(expect.arrayContaining(["web request", "web run", "worker title-thread"]));
    const spans = () =>
      collector.requests
        .flatMap(({ body }) => body.resourceSpans)
        .flatMap(({ scopeSpans }) => scopeSpans)
        .flatMap(({ spans }) => spans);
    const parents = () => {
      const trace = spans().filter(({ traceId }) => traceId === caused()[0].traceId);
      return Object.fromEntries(
        trace.map(({ name, parentSpanId }) => [name, trace.find(({ spanId }) => spanId === parentSpanId)?.name]),
      );
    };
    await expect.poll(parents).toMatchObject({
      run: "POST /api/v1/threads/[id]/messages",
      "step generate": "run",
      "call answer": "step generate",
      "job title-thread": "POST /api/v1/threads/[id]/messages",
      "call title": "job title-thread",
    });
    expect(collector.requests[0].headers["x-team"]).toBe("collector-secret");
    const emitted = output() + JSON.stringify(spans()) + (await (await scrape(webs[0].url)).text());
    for (const secret of ["Zanzibar", "lighthouse", key, TOKEN, "collector-secret"])
      expect(emitted).not.toContain(secret);
  });

  it("finishes its answer and its job when told to shut down, while the others serve", async () => {
    await workers[1].stop();
    const reading = await here.upload(await here.thread(), await makePdf(Array(150).fill(KETTLE[1])));
    await expect
      .poll(async () => (await there.get(`/documents/${reading.id}`)).progress, { interval: 20 })
      .toBeGreaterThan(0);
    expect((await workers[0].stop())[0]).toBe(0);
    expect((await there.get(`/documents/${reading.id}`)).pages).toBe(150);

    const { answer, heard } = await begin("last", 100);
    const stopping = webs[0].stop();
    await expect.poll(() => here.get("/health").catch(() => "closed")).toBe("closed");
    expect((await there.say(await there.thread(), "hello")).status).toBe("done");
    expect((await heard).turn).toMatchObject({ status: "done", text: answer });
    expect((await stopping)[0]).toBe(0);
  });
});
