import { generateKeyPairSync } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { reserveProfile } from "@/lib/access/accounts/people";
import { createKey } from "@/lib/access/keys";
import { findActor } from "@/lib/access/profiles";
import { addMemory } from "@/lib/memory/memories";
import { authDouble } from "../doubles/auth";
import { modelDouble } from "../doubles/models";
import { ROOT } from "../support/environment";
import { configure, newActor, runFootnote, serveOverHttp, sql } from "../support/in-process";
import { client } from "../support/launch";
import { makePdf } from "../support/pdfs";

runFootnote({ jobs: false });
const [auth, model] = await Promise.all([authDouble(), modelDouble("openai")]);
let [app, twin] = [];
beforeAll(async () => {
  configure({ EMBEDDING_PROVIDER: "none" });
  const settings = {
    ...auth.settings,
    ...model.settings,
    FOOTNOTE_ADMIN_EMAILS: "Root@example.com",
    FOOTNOTE_MESSAGES_PER_MINUTE: "2",
    FOOTNOTE_STORAGE_MB: "1",
    FOOTNOTE_DAILY_TOKENS: "50000",
  };
  [app, twin] = await Promise.all([serveOverHttp({ ...settings, FOOTNOTE_SIGN_UP: "open" }), serveOverHttp(settings)]);
});
afterAll(() => Promise.all([app.stop(), twin.stop(), auth.close(), model.close()]));

const as = (name, server = app) => client(server, undefined, auth.token(`${name}@example.com`));
const withKey = async (api, options) =>
  client(app, undefined, (await api.post("/keys", { name: "Bot", ...options })).key);

describe("identity", () => {
  it("is asked for by every route and page, and no profile can be named or made", async () => {
    const { id } = await as("ada").get("/profile");
    const paths = (folder, file) =>
      readdirSync(join(ROOT, folder), { recursive: true })
        .filter((path) => path.endsWith(file))
        .map((path) => `/${path.slice(0, -file.length - 1).replace(/\[\w+\]/g, id)}`.replace(/^\/page.*/, "/"));
    const headers = {
      "x-profile": id,
      cookie: `footnote-profile=${id}`,
      "x-footnote-token": auth.token("ada@example.com"),
    };
    const routes = paths("app/api/v1", "route.ts").filter((path) => path !== "/openapi.json");
    expect(routes.length).toBeGreaterThan(50);
    for (const path of routes)
      for (const method of ["GET", "POST", "PUT", "PATCH", "DELETE"]) {
        const { status } = await fetch(`${app.url}/api/v1${path}`, { method, headers });
        expect([405, path === "/profiles" ? 404 : 401], `${method} ${path}`).toContain(status);
      }
    for (const path of [...paths("app/(shell)", "page.tsx"), "/welcome"])
      expect((await fetch(app.url + path, { headers, redirect: "manual" })).headers.get("location"), path).toMatch(
        /^\/sign-in(?:\?next=%2F|$)/,
      );
  });

  it.each([
    ["another key's signature", {}, generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey],
    ["a past expiry", { exp: Math.floor(Date.now() / 1_000) - 1 }],
    ["no expiry", { exp: undefined }],
    ["another issuer", { iss: "https://other.example/auth/v1" }],
    ["another audience", { aud: "other" }],
    ["an anonymous person", { is_anonymous: true }],
  ])("is refused to a token with %s", async (_, claims, key) => {
    expect((await client(app, undefined, auth.token("ada@example.com", claims, key)).get("/profile")).http).toBe(401);
  });

  it("is refused to a token that is unsigned, or is no token", async () => {
    const body = auth.token("ada@example.com").split(".")[1];
    for (const token of [`${Buffer.from('{"alg":"none"}').toString("base64url")}.${body}.`, "a.b.c", "fn_x"])
      expect((await client(app, undefined, token).get("/profile")).http).toBe(401);
  });

  it("survives parallel requests with an expired session, by one refresh", async () => {
    const ask = (cookie, server = app) => fetch(`${server.url}/api/v1/profile`, { headers: { cookie } });
    const cookie = `my pref=1; ${auth.cookie("new@example.com")}`;
    const replies = [...(await Promise.all(Array.from({ length: 12 }, () => ask(cookie)))), await ask(cookie)];
    expect([new Set(replies.map(({ status }) => status)), auth.refreshes]).toEqual([new Set([200]), 1]);
    const [fresh] = replies[0].headers.getSetCookie();
    expect([fresh, replies[0].headers.get("cache-control")]).toEqual([
      expect.stringContaining("HttpOnly"),
      expect.stringContaining("no-store"),
    ]);
    // Another server loses the race, and leaves the winner's cookies alone.
    expect((await ask(cookie, twin)).headers.getSetCookie()).toEqual([]);
    expect((await ask(fresh.split(";")[0], twin)).status).toBe(200);
  });

  it("takes an administrator's invitation, where sign-up is limited", async () => {
    const joins = async (name) => (await as(name, twin).get("/profile")).http;
    const { id } = await as("ada").post("/spaces", { name: "Harbour" });
    await as("ada").post(`/spaces/${id}/invitations`, { email: "friend@example.com" });
    expect((await as("ada").post("/people/invitations", { email: "friend@example.com" })).http).toBe(403);
    await as("root").post("/people/invitations", { email: " Guest@Example.com" });
    expect([await joins("friend"), await joins("guest")]).toEqual([403, 200]);
  });

  it("can take over a local profile, whose keys end, and which local mode then no longer opens", async () => {
    const local = await newActor("Lou");
    await addMemory(local, { content: "I live in Bergen." });
    const key = client(app, undefined, (await createKey(local, { name: "Old" })).key);
    expect((await key.get("/memories")).http).toBe(401);
    await expect(reserveProfile(local.profileId, "ada@example.com")).rejects.toThrow("has a profile already");
    await reserveProfile(local.profileId, "lou@example.com");
    expect((await as("lou", twin).get("/memories")).memories).toMatchObject([{ content: "I live in Bergen." }]);
    expect([(await key.get("/memories")).http, await findActor(local.profileId)]).toEqual([401, undefined]);
  });
});

describe("administrators", () => {
  it("alone change providers and servers, read the log, and suspend people", async () => {
    const [root, sam] = [as("root"), as("sam")];
    const key = await withKey(sam);
    const { id } = await sam.get("/profile");
    const attempts = (api) => [
      api.get("/connections"),
      api.delete("/connections/tavily"),
      api.get("/tools"),
      api.patch("/tools", { tool: "calculator", on: true }),
      api.get("/audit"),
      api.get("/people"),
      api.patch(`/people/${id}`, { suspended: true }),
    ];
    const statuses = async (api) => new Set((await Promise.all(attempts(api))).map(({ http }) => http));
    expect([
      await statuses(sam),
      (await sam.put("/models/default", { model: null })).http,
      await statuses(root),
    ]).toEqual([new Set([403]), 403, new Set([200])]);
    expect([(await sam.get("/threads")).http, (await key.get("/threads")).http]).toEqual([403, 401]);
  });

  it("who suspend a space's last admin leave it to a member, and void their invitations", async () => {
    const [gus, hal] = [as("gus"), as("hal")];
    const { id } = await gus.post("/spaces", { name: "Harbour" });
    await hal.post(`/invitations/${(await gus.post(`/spaces/${id}/invitations`, { email: "hal@example.com" })).id}`, {
      accept: true,
    });
    await gus.post(`/spaces/${id}/invitations`, { email: "gus2@example.com", role: "admin" });
    await as("root").patch(`/people/${(await gus.get("/profile")).id}`, { suspended: true });
    expect([(await hal.get(`/spaces/${id}`)).role, (await as("gus2").get("/invitations")).invitations]).toEqual([
      "admin",
      [],
    ]);
    expect((await hal.delete(`/spaces/${id}/members/${(await hal.get("/profile")).id}`)).http).toBe(409);
  });

  it("see sign-ins, keys, sharing, approvals and erasure in the log, and no text", async () => {
    const kim = as("kim");
    const { id: spaceId } = await kim.post("/spaces", { name: "Docks" });
    const { id } = await kim.post("/memories", { content: "The password is swordfish.", spaceId });
    await kim.delete(`/memories/${id}`);
    await kim.delete(`/keys/${(await kim.post("/keys", { name: "swordfish" })).id}`);
    const thread = await kim.thread();
    await kim.post(`/approvals/${(await kim.say(thread, "Search the web for swordfish")).approval.id}`, {
      decision: "decline",
    });
    await kim.delete(`/threads/${thread}`);
    const { entries } = await as("root").get("/audit");
    expect(
      entries
        .filter(({ actor }) => actor === "kim@example.com")
        .map(({ action }) => action)
        .reverse()
        .join(" "),
    ).toBe(
      "account.created account.signed-in space.created memory.shared memory.erased key.created key.revoked approval.decline thread.erased",
    );
    await kim.delete("/profile");
    expect((await kim.get("/profile")).http).toBe(401);
    expect(JSON.stringify(await as("root").get("/audit"))).not.toMatch(/swordfish|kim@|Docks/);
  });
});

describe("a key", () => {
  it("is shown once, stored hashed, shows its last use, and can be revoked or expire", async () => {
    const joe = as("joe");
    const { id, key } = await joe.post("/keys", { name: "Script" });
    const api = client(app, undefined, key);
    expect((await joe.get("/keys")).keys).toMatchObject([{ id, usedAt: null }]);
    expect((await api.get("/keys")).keys).toMatchObject([{ id, usedAt: expect.any(String) }]);
    expect(JSON.stringify([await joe.get("/keys"), await sql`select * from api_keys`])).not.toContain(key.slice(10));
    expect([
      (await as("ada").delete(`/keys/${id}`)).http,
      (await joe.delete(`/keys/${id}`)).http,
      (await api.get("/keys")).http,
    ]).toEqual([404, 200, 401]);

    const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
    const brief = await withKey(joe, { expiresAt });
    expect((await brief.post("/keys", { name: "Heir" })).expiresAt).toBe(expiresAt);
    await sql`update api_keys set expires_at = now() where expires_at is not null`;
    expect((await brief.get("/keys")).http).toBe(401);
  });

  it("that is narrowed can search, and can neither widen itself nor reach threads", async () => {
    const eve = as("eve");
    const { id: spaceId } = await eve.post("/spaces", { name: "Harbour" });
    await eve.post("/memories", { content: "My ferry leaves at six." });
    await eve.say(await eve.thread(), "Write a poem on the ferry");
    const [reader, bot] = [await withKey(eve, { readOnly: true }), await withKey(eve, { spaceId })];
    await bot.post("/memories", { content: "The ferry is blue." });
    const found = async (api) => (await api.post("/recall", { query: "ferry" })).hits.map(({ text }) => text);
    expect([await found(bot), await found(reader)]).toEqual([
      ["The ferry is blue."],
      expect.arrayContaining(["My ferry leaves at six.", "Write a poem on the ferry"]),
    ]);
    const refused = [
      bot.get("/threads"),
      bot.get("/export"),
      bot.post("/keys", { name: "x" }),
      reader.post("/keys", { name: "x" }),
      reader.post("/threads", {}),
    ];
    expect(new Set((await Promise.all(refused)).map(({ http }) => http))).toEqual(new Set([403]));
  });
});

describe("past a limit, on whichever server", () => {
  async function expectRefusal(reply, words, mostSeconds) {
    const response = await reply;
    expect([response.status, (await response.json()).error.message]).toEqual([429, expect.stringMatching(words)]);
    expect(Number(response.headers.get("retry-after"))).toSatisfy((seconds) => seconds >= 1 && seconds <= mostSeconds);
  }

  it("of messages, nothing is stored, and the next minute is open again", async () => {
    const thread = await as("max").thread();
    await as("max").say(thread, "Hello");
    await as("max", twin).say(thread, "Hello");
    await expectRefusal(
      as("max").request("POST", `/threads/${thread}/messages`, { text: "Hello" }),
      /2 messages a minute/,
      60,
    );
    expect((await as("max").get(`/threads/${thread}`)).messages).toHaveLength(4);
    await sql`update rate_windows set ends_at = now()`;
    expect((await as("max", twin).say(thread, "Hello")).status).toBe("done");
  });

  it("of requests, others are not held up", async () => {
    const { id } = await as("ray").get("/profile");
    await sql`update rate_windows set count = 3000 where subject = ${`requests ${id}`}`;
    await expectRefusal(as("ray", twin).request("GET", "/threads"), /3,000 requests a minute/, 60);
    expect((await as("ada").get("/threads")).http).toBe(200);
  });

  it("of tokens, there is no answer until the next day", async () => {
    const [tia, thread] = [as("tia"), await as("tia").thread()];
    await tia.say(thread, "Hello");
    await expect.poll(async () => (await tia.get("/allowances")).tokens.used).toBeGreaterThan(0);
    await sql`update calls set input_tokens = null, estimated_tokens = 50000 where profile_id = ${(await tia.get("/profile")).id}`;
    await expectRefusal(tia.request("POST", `/threads/${thread}/retry`, {}), /50,000 tokens/, 86_400);
  });

  it("of storage, an upload leaves nothing behind, and deleting makes room", async () => {
    const [uma, thread] = [as("uma"), await as("uma").thread()];
    const { id } = await uma.upload(thread, await makePdf(["One"], { padding: 600_000 }));
    const form = new FormData();
    form.set("file", new File([await makePdf(["Two"], { padding: 600_000 })], "two.pdf"));
    await expectRefusal(as("uma", twin).request("POST", "/documents", form), /1 MB of storage/, 3_600);
    expect((await uma.get("/documents")).documents).toHaveLength(1);
    await uma.delete(`/documents/${id}`);
    expect((await uma.post("/documents", form)).http).toBe(200);
  });
});
