import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { normalise } from "@/lib/integrations/webhooks/normalise";
import { identify, readPayload } from "@/lib/integrations/webhooks/payload";
import { IS_GENUINE, SOURCES } from "@/lib/integrations/webhooks/signatures";

const NOW = new Date("2030-01-01T00:00:00Z");
const examples = JSON.parse(readFileSync(createRequire(import.meta.url).resolve("@octokit/webhooks-examples"), "utf8"));
const example = (name, test) => examples.find((each) => each.name === name).examples.find(test);

// The senders' published vectors. Linear has none.
it.each([
  [
    "github",
    "It's a Secret to Everybody",
    "Hello, World!",
    { "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" },
  ],
  [
    "standard",
    "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
    '{"test": 2432232314}',
    {
      "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
      "webhook-timestamp": "1614265330",
      "webhook-signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    },
  ],
  [
    "slack",
    "8f742231b10e8888abcd99yyyzzz85a5",
    "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c",
    {
      "x-slack-request-timestamp": "1531420618",
      "x-slack-signature": "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503",
    },
  ],
])("accepts %s's vector, and nothing near it", (source, secret, body, headers) => {
  const genuine = (text, given = headers) =>
    IS_GENUINE[source]({ headers: new Headers(given), bytes: Buffer.from(text) }, secret);
  expect([genuine(body), genuine(`${body} `), genuine(body, {})]).toEqual([true, false, false]);
});

it("describes each of GitHub's example payloads, with its sender and a link", () => {
  const all = examples.flatMap(({ name, examples }) => examples.map((payload) => [name, payload]));
  expect(all.length).toBeGreaterThan(300);
  for (const [name, payload] of all) {
    const { title, url, entities } = normalise("github", name, payload, NOW);
    expect(title, name).not.toMatch(/undefined|null|\[object|^\S*$/);
    if (payload.sender?.login) expect(entities, name).toContain(payload.sender.login);
    if (payload.repository?.html_url) expect(url, name).toMatch(/^https?:/);
  }
});

it.each([
  [
    "github",
    "issues",
    example("issues", ({ action }) => action === "opened"),
    "Codertocat opened issue #1 “Spelling error in the README file” in Codertocat/Hello-World",
    /issues\/1$/,
  ],
  [
    "github",
    "issue_comment",
    example("issue_comment", ({ action }) => action === "created"),
    "Codertocat commented on issue #1 “Spelling error in the README file” in Codertocat/Hello-World",
    /#issuecomment/,
  ],
  [
    "slack",
    "message",
    {
      event: { user: "U1", channel: "C2", ts: "1700000000.000100", text: "See <https://a.example|the plan> &amp; go" },
    },
    "U1 wrote in C2\nSee the plan & go",
    /archives\/C2\/p1700000000000100$/,
  ],
  [
    "linear",
    "Issue",
    {
      action: "create",
      actor: { name: "Noor" },
      url: "https://linear.example/ENG-4",
      data: { identifier: "ENG-4", title: "Leak", state: { name: "Todo" } },
    },
    "Noor created issue ENG-4 “Leak” (Todo)",
    /ENG-4$/,
  ],
  [
    "standard",
    "invoice.paid",
    { data: { customerName: "Acme", apiKey: "hunter2", url: "javascript:alert(1)" } },
    "invoice paid\ncustomer name: Acme\nurl",
    /^null$/,
  ],
])("reads %s's %s", (source, type, payload, start, link) => {
  const { text, url } = normalise(source, type, payload, NOW);
  expect([text.slice(0, start.length), String(url)]).toEqual([start, expect.stringMatching(link)]);
});

it("makes an event that can be stored of any body", () => {
  const key = fc.constantFrom(
    ..."event text ts data issue comment sender login title action commits type url timestamp toString".split(" "),
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 3 }, fc.string({ unit: "binary" }), fc.jsonValue(), fc.dictionary(key, tie("tree"))),
  }));
  const bodies = fc.oneof(
    tree.map((value) => Buffer.from(JSON.stringify(value))),
    fc.uint8Array().map(Buffer.from),
  );
  const property = fc.property(fc.constantFrom(...SOURCES), bodies, (source, bytes) => {
    const request = { headers: new Headers(), bytes };
    const payload = readPayload(request);
    const { text, at } = normalise(source, identify(source, request, payload).type, payload, NOW);
    expect([text.isWellFormed(), text.includes("\0"), text.length <= 4_000, at <= NOW]).toEqual([
      true,
      false,
      true,
      true,
    ]);
  });
  fc.assert(property, {
    seed: 1,
    numRuns: 1_000,
    examples: [["standard", Buffer.from("[".repeat(3_000) + "]".repeat(3_000))]],
  });
});
