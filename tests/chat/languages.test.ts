import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, it } from "vitest";
import { sweep } from "@/lib/lifecycle/sweep";
import { propose } from "@/lib/memory/keeper";
import { addMemory } from "@/lib/memory/memories";
import { indexProgress } from "@/lib/memory/recall/indexing";
import { recall } from "@/lib/memory/recall/recall";
import { localModels } from "@/lib/models/local/local-model";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { scratchFolder } from "../support/environment";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { contents, saying } from "../support/memory";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();

const { TEST_ENTAILMENT_MODELS } = process.env;

const LEASE = [
  "Mietvertrag\nDie Wohnung liegt im dritten Stock und hat zwei Zimmer, eine Küche und ein Bad.",
  "Miete\nDie Miete beträgt 950 Euro im Monat. Sie ist bis zum dritten Werktag zu überweisen.",
  "Tierhaltung\nHunde und Katzen dürfen nur mit der Erlaubnis des Vermieters gehalten werden.",
  "Kündigung\nDie Kündigungsfrist beträgt drei Monate. Die Kündigung muss schriftlich erfolgen.",
];
const RUSSIAN = ["Я ем мясо.", "Я не ем мясо.", "Мой брат живёт в Казани."];

const recalled = async (actor, query) => (await recall(actor, { query, types: ["memory"] })).map(({ text }) => text);
const modelsOf = async ({ profileId }) =>
  (await sql`select distinct model collate "C" from vectors where space_id = ${profileId} order by 1`).map(
    ({ model }) => /MiniLM|granite/.exec(model)[0],
  );
const bestFor = async ({ actor, id }, query) => {
  const { verdict, passages } = await searchThread(actor, id, { query });
  return verdict === "weak" ? "weak" : passages[0].page;
};
const forgetMultilingual = () => {
  for (const model of localModels()) if (model.spec.multilingual) model.stop();
};

async function keepsRussianApart() {
  const actor = await newActor();
  for (const content of RUSSIAN) await addMemory(actor, { content });
  await idle();
  expect(await contents(actor)).toEqual(RUSSIAN.slice(1).sort());
  expect(await recalled(actor, "Какая столица Франции?")).toEqual([]);
  expect(await recalled(actor, "Где живёт мой брат?")).toEqual([RUSSIAN[2]]);
}

describe("where the multilingual models cannot be had", () => {
  it("asks for none while all is English", async () => {
    forgetMultilingual();
    const thread = await saying(["Remember that I live in Ghent.", "Oh ok"]);
    await thread.upload(await makePdf(KETTLE));
    await thread.say("How long is the warranty?");
    await idle();
    expect(localModels().filter(({ spec, status }) => spec.multilingual && status)).toEqual([]);
  });

  it("goes on with the English one, and understands a message by its words", async () => {
    const thread = await newThread();
    expect(await thread.upload(await makePdf(LEASE), "Mietvertrag.pdf")).toMatchObject({ status: "ready" });
    expect(await modelsOf(thread.actor)).toEqual(["MiniLM"]);
    expect(await bestFor(thread, "Welche Kündigungsfristen gibt es?")).toBe(4);
    const pagesFor = async (text) => (await thread.say(text)).sources.map(({ page }) => page).sort();
    expect(await pagesFor("Was steht auf Seite 3?")).toEqual([3]);
    expect(await pagesFor("Fasse das Dokument zusammen")).toEqual([1, 2, 3, 4]);
    expect(await pagesFor("Liste alle Fristen auf")).toEqual([1, 2, 3, 4]);
  });

  it("lets a denial replace a statement, and recalls nothing for an unrelated question", keepsRussianApart);

  it.each(["أين تسكن أختي؟", "我姐姐住在哪里？"])("does not quote %j as its own answer", async (question) => {
    const { actor } = await saying([question]);
    expect((await (await newThread(actor)).say(question)).sources).toEqual([]);
  });

  it("keeps a standing wish for every answer, and forgets after a yes", async () => {
    const thread = await saying([
      "Merk dir: Antworte ab jetzt immer in Stichpunkten",
      "Merk dir, dass ich in Köln wohne",
    ]);
    expect(await sql`select content from memories where space_id = ${thread.actor.profileId} and standing`).toEqual([
      { content: "Antworte ab jetzt immer in Stichpunkten." },
    ]);
    expect((await thread.say("Vergiss bitte, wo ich wohne")).text).toMatch(/nothing yet.*Köln/s);
    await thread.say("Ja, bitte");
    expect(await contents(thread.actor)).toEqual(["Antworte ab jetzt immer in Stichpunkten."]);
  });
});

describe.skipIf(!TEST_ENTAILMENT_MODELS)("with the multilingual models", () => {
  const FOOTNOTE_MODELS_DIR = scratchFolder();
  const withThem = () => {
    configure({ FOOTNOTE_MODELS_DIR, ENTAILMENT_MODEL: "" });
    forgetMultilingual();
  };
  beforeAll(() => {
    for (const folder of [inject("modelsDir"), TEST_ENTAILMENT_MODELS])
      for (const owner of readdirSync(folder).filter((name) => !name.startsWith("."))) {
        mkdirSync(join(FOOTNOTE_MODELS_DIR, owner), { recursive: true });
        for (const name of readdirSync(join(folder, owner)))
          if (!existsSync(join(FOOTNOTE_MODELS_DIR, owner, name)))
            symlinkSync(join(folder, owner, name), join(FOOTNOTE_MODELS_DIR, owner, name), "junction");
      }
  });

  it("indexes again what the English model had, and finds it by its words meanwhile", async () => {
    const thread = await saying(["Remember that I play the cello.", "Merk dir: Meine Schwester arbeitet als Ärztin"]);
    const { actor } = thread;
    await thread.upload(await makePdf(LEASE));
    // As the last release left them.
    await sql`update vectors set language = null where space_id = ${actor.profileId}`;
    await sql`update documents set language = null where space_id = ${actor.profileId}`;
    await sql`update spaces set multilingual = false where id = ${actor.profileId}`;

    withThem();
    expect(await bestFor(thread, "Wie lang ist die Kündigungsfrist?")).toBe(4);
    expect((await indexProgress(actor)).indexed).toBe(0);
    await sweep();
    await idle();
    const { indexed, total } = await indexProgress(actor);
    expect([indexed, await modelsOf(actor)]).toEqual([total, ["MiniLM", "granite"]]);
    expect(await bestFor(thread, "Can I keep a dog?")).toBe(3);
    expect(await recalled(actor, "What is my sister's job?")).toEqual(["Meine Schwester arbeitet als Ärztin."]);
    expect(await recalled(actor, "Which instrument do I play?")).toEqual(["I play the cello."]);
    expect(await sql`select from vectors where language = 'de' and model like '%MiniLM%'`).toHaveLength(0);
  });

  it("gives an English document and English memories their vectors at the first question in another language", async () => {
    const thread = await saying(["Remember that I play the cello."]);
    await thread.upload(await makePdf(KETTLE));
    expect(await modelsOf(thread.actor)).toEqual(["MiniLM"]);
    expect(await bestFor(thread, "这个水壶的保修期有多长？")).toBe(3);
    expect(await bestFor(thread, "¿Quién ganó el mundial de fútbol de 2010?")).toBe("weak");
    expect(await recalled(thread.actor, "Welches Instrument spiele ich?")).toEqual(["I play the cello."]);
  });

  it("lets a denial replace a statement, and recalls nothing for an unrelated question", keepsRussianApart);

  it.each([
    ["Ich wohne in Bonn.", "Ich wohne jetzt in Bonn.", "Ich wohne jetzt in Bonn."],
    ["我现在住在上海。", "我住在上海。", "我现在住在上海。"],
  ])("makes one memory of %j and %j, if both are from one message", async (first, second, kept) => {
    const thread = await saying(["Hallo!"]);
    const [{ id }] = (await thread.view()).messages;
    const source = { id, text: kept, createdAt: new Date() };
    for (const content of [first, second])
      await propose(thread.actor, { kind: "general", content, origin: "automatic", source });
    expect(await contents(thread.actor)).toEqual([kept]);
  });

  it.each([
    ["Ich habe bei Bosch gearbeitet.", "Ich arbeite bei Bosch."],
    ["我以前住在上海。", "我住在上海。"],
    ["Я работаю в Яндексе.", "Я работал в Яндексе."],
  ])("does not take %j and %j for a repeat", async (first, second) => {
    const actor = await newActor();
    await addMemory(actor, { content: first });
    expect((await addMemory(actor, { content: second })).outcome).not.toBe("reinforced");
  });

  it("quotes no old value back at a correction, and offers the new one to be forgotten", async () => {
    const thread = await saying(["请记住我住在杭州"]);
    expect((await thread.say("不对，我现在住在上海")).text).not.toContain("杭州");
    await idle();
    expect((await thread.say("忘掉我住在哪里吧")).sources).toMatchObject([
      { type: "memory", text: "我现在住在上海。" },
    ]);
  });

  it.each([
    ["Merk dir: Ich wohne in Köln", "Merk dir: Ich wohne jetzt in Bonn", ["Ich wohne jetzt in Bonn."]],
    ["记住：我住在上海", "不对，我现在住在北京", ["我现在住在北京。"]],
    ["Merk dir: Ich mag Feigen", "Merk dir: Ich mag Oliven", ["Ich mag Feigen.", "Ich mag Oliven."]],
    ["Запомни: мой брат живёт в Казани", "Моя сестра теперь живёт в Омске", ["Мой брат живёт в Казани."]],
  ])("with no chat model, after %j and %j, holds %j", async (first, second, held) => {
    expect(await contents((await saying([first, second])).actor)).toEqual(held);
  });
});
