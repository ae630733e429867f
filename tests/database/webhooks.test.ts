import { afterAll, expect, it } from "vitest";
import { removeMember } from "@/lib/access/spaces";
import { listDeliveries, readDelivery, retryDelivery } from "@/lib/integrations/webhooks/deliveries";
import { createWebhook, deleteWebhook, listWebhooks, rotateSecret } from "@/lib/integrations/webhooks/endpoints";
import { receiveDelivery } from "@/lib/integrations/webhooks/receive";
import { listMemories } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { newTeam } from "../support/spaces";
import { ISSUE, signed } from "../support/webhooks";

runFootnote();
const model = await modelDouble("openai");
afterAll(() => model.close());

const deliver = (webhook, ...rest) => receiveDelivery(webhook.id, signed(webhook, ...rest));
const refusal = (delivering) => delivering.catch(({ code }) => code);
const events = async (actor, query = "kettle leak") =>
  (await recall(actor, { query, types: ["event"] })).map(({ text }) => text.split("\n")[0]);

it.each(["github", "slack", "linear", "standard"])(
  "from %s a repeat is stored once, even under a new id, and a stale or forged one never",
  async (source) => {
    const actor = await newActor();
    const webhook = await createWebhook(actor, { source });
    const payload = (event_id) =>
      source === "slack" ? { event_id, event: { type: "never_seen", ts: "1.5" } } : { type: "never.seen" };
    const replies = await Promise.all([
      deliver(webhook, payload("a"), { id: "a" }),
      deliver(webhook, payload("a"), { id: "a" }),
      deliver(webhook, payload("b"), { at: Date.now() - 9_000 }),
    ]);
    expect(replies.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
    expect(await refusal(deliver({ ...webhook, secret: `whsec_${btoa("another secret altogether")}` }, { n: 1 }))).toBe(
      "unauthorized",
    );
    if (source !== "github")
      for (const off of [-400_000, 400_000])
        expect(await refusal(deliver(webhook, { n: 2 }, { at: Date.now() + off }))).toBe("unauthorized");
    await idle();
    expect((await listDeliveries(actor, webhook.id)).deliveries).toMatchObject([{ status: "done" }]);
    expect(JSON.stringify(await sql`select * from webhooks`)).not.toContain(webhook.secret);
  },
);

it("takes for news what differs only in a long id, or comes again on another day", async () => {
  const webhook = await createWebhook(await newActor(), { source: "standard" });
  const isNew = async (digit) => !(await deliver(webhook, `{"id": 123456789012345678${digit}}`)).duplicate;
  expect([await isNew(1), await isNew(2), await isNew(2)]).toEqual([true, true, false]);
  await sql`update deliveries set received_at = now() - interval '25 hours' where webhook_id = ${webhook.id}`;
  expect(await isNew(2)).toBe(true);
});

it("answers Slack's challenge, and reads GitHub's default form encoding", async () => {
  const actor = await newActor();
  const [slack, github] = [
    await createWebhook(actor, { source: "slack", secret: "theirs" }),
    await createWebhook(actor, { source: "github" }),
  ];
  expect(await deliver(slack, { type: "url_verification", challenge: "abc" })).toEqual({ challenge: "abc" });
  const request = signed(github, String(new URLSearchParams({ payload: JSON.stringify(ISSUE) })));
  request.headers.set("content-type", "application/x-www-form-urlencoded");
  await receiveDelivery(github.id, request);
  await idle();
  expect(await events(actor)).toEqual(["noor opened issue #7 “Kettle leaks at the hinge” in acme/kettle"]);
});

it("an event is recalled by meaning and by time, is cited with its link, and makes no memory", async () => {
  configure(model.settings);
  const thread = await newThread();
  const webhook = await createWebhook(thread.actor, { source: "github" });
  await deliver(webhook, ISSUE);
  await idle();
  expect([model.requests.filter(({ method }) => method === "POST"), await events(await newActor())]).toEqual([[], []]);
  const counts = [];
  for (const query of [
    "water dripping from the kettle",
    "What happened today?",
    "What happened last year?",
    "recipes for lentils",
  ])
    counts.push((await events(thread.actor, query)).length);
  expect(counts).toEqual([1, 1, 0, 0]);

  model.script.push({ text: "Noor did [1]." });
  const turn = await thread.say("Who opened the issue about the leaking kettle today?");
  expect(turn).toMatchObject({ text: "Noor did [1].", sources: [{ type: "event", url: ISSUE.issue.html_url }] });
  expect(promptOf(model.calls("answer").at(-1))).toMatch(/<source n="1" event_from="github"/);
  expect((await thread.say("What is the latest news on leaking kettles?")).approval.kind).toBe("web");
  await idle();
  expect(await listMemories(thread.actor, { status: "all" })).toEqual([]);
  await deleteWebhook(thread.actor, webhook.id);
  expect([await events(thread.actor), (await thread.view()).messages[1].sources]).toMatchObject([
    [],
    [{ removed: true }],
  ]);
});

it("a delivery that fails is tried again later, then shown as failed, and can be retried", async () => {
  const actor = await newActor();
  const webhook = await createWebhook(actor, { source: "github" });
  const latest = async () => (await listDeliveries(actor, webhook.id)).deliveries[0];
  await sql`alter table events add constraint broken check (false) not valid`;
  await deliver(webhook, ISSUE);
  await expect.poll(latest).toMatchObject({ status: "pending", attempts: 2 });
  const { id } = await latest();
  for (let attempt = 0; attempt < 3; attempt++) await readDelivery(actor, id);
  expect(await latest()).toMatchObject({ status: "failed", error: expect.stringContaining("23514") });
  await sql`alter table events drop constraint broken`;
  await sql`delete from footnote_jobs.job where data->>'id' = ${id}`;
  await retryDelivery(actor, webhook.id, id);
  await expect.poll(latest).toMatchObject({ status: "done", error: null });
});

it("an endpoint stops with its owner's membership, and rotating takes it over", async () => {
  const { spaceId, ada, bo } = await newTeam();
  const first = await createWebhook(bo, { source: "github", spaceId });
  const second = await rotateSecret(bo, first.id, { graceHours: 1 });
  await deliver(first, ISSUE);
  await idle();
  await removeMember(ada, spaceId, bo.profileId);
  expect([
    await refusal(deliver(second, { n: 1 })),
    await events(bo),
    (await events(ada)).length,
    (await listWebhooks(ada))[0].active,
  ]).toEqual(["forbidden", [], 1, false]);
  const third = await rotateSecret(ada, first.id, {});
  expect([await refusal(deliver(second, { n: 1 })), await deliver(third, { n: 1 })]).toEqual([
    "unauthorized",
    { ok: true, duplicate: false },
  ]);
});
