import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { loopback } from "../doubles/loopback";
import { modelDouble, promptOf } from "../doubles/models";
import { anyDatabase, isolated, scratchFolder } from "../support/environment";
import { launch, newProfile } from "../support/launch";
import { makePdf } from "../support/pdfs";

const { TEST_ENTAILMENT_MODELS } = process.env;

const ENGLISH = [
  "The harbour office is open on weekdays. Its staff speak four languages.",
  "A berth costs 4,200 euros a year. Fishing from the quay is not allowed. The lighthouse was built in 1897.",
];
const GERMAN = [
  "Das Hafenbüro ist an Werktagen geöffnet. Seine Mitarbeiter sprechen vier Sprachen.",
  "Ein Liegeplatz kostet 4.200 Euro im Jahr. Das Angeln vom Kai aus ist nicht erlaubt. Die Saison beginnt am 3. März.",
];
const CHINESE = ["港口办公室工作日开放。", "泊位每年收费4.2万元。禁止在码头钓鱼。灯塔建于1897年。"];
const ARABIC = ["مكتب الميناء مفتوح في أيام العمل.", "يكلف المرسى ٤٬٢٠٠ دينار في السنة. الصيد من الرصيف ممنوع."];

describe("the check in other languages, where its models cannot be had", async () => {
  const hub = await loopback((_, response) => response.writeHead(404).end());
  const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
  let app;
  let api;
  beforeAll(async () => {
    const models = { FOOTNOTE_MODELS_DIR: scratchFolder(), HF_ENDPOINT: hub.url, ENTAILMENT_MODEL: "" };
    app = await launch(
      isolated({ ...(await anyDatabase()), ...model.settings, ...models, EMBEDDING_PROVIDER: "none" }),
    );
    api = await newProfile(app);
  });
  afterAll(() => Promise.all([app.stop(), hub.close(), model.close()]));
  const asked = (name) => hub.requests.some(({ path }) => path.includes(name));

  it("asks the hub for them only once another language turns up, and checks the figures meanwhile", async () => {
    await api.post("/check", { text: "A berth costs 4,200 euros a year. The quay is of granite.", sources: ENGLISH });
    await expect.poll(() => asked("DeBERTa-v3-base-mnli"), { timeout: 60_000 }).toBe(true);
    expect(asked("multilingual")).toBe(false);

    const text = "Ein Liegeplatz kostet 4.200 Euro im Jahr. Der Leuchtturm wurde im Jahr 1879 gebaut.";
    expect((await api.post("/check", { text, sources: ENGLISH })).sentences).toMatchObject([
      {
        verdict: "unchecked",
        reason: "The checking model for other languages is not loaded.",
        quote: "A berth costs 4,200 euros a year.",
      },
      { verdict: "unsupported", reason: "“1879” is not in the sources." },
    ]);
    await expect.poll(() => asked("mDeBERTa") && asked("granite"), { timeout: 60_000 }).toBe(true);
  });

  it("has the chat model judge an answer, and leaves unchecked what that gives no usable verdict on", async () => {
    const thread = await api.thread();
    await api.upload(thread, await makePdf(GERMAN));
    model.replies.check = (request) => {
      const prompt = promptOf(request);
      const passage = Number(/<passage n="(\d+)">\nDas Angeln/.exec(prompt)[1]);
      const claim = prompt.split("<sentence>").at(-1);
      if (claim.includes("Tankstelle")) return { verdict: "unsupported", passage: 0 };
      return { verdict: claim.includes("verboten") ? "supported" : "perhaps", passage };
    };
    model.script.push({
      text: "Das Angeln ist am Kai verboten [1]. Im Hafen gibt es eine Tankstelle [1]. Der Kai ist aus Granit gebaut [1].",
    });
    const { sentences } = await api.say(thread, "Ist das Angeln vom Kai aus erlaubt?");
    expect(sentences).toMatchObject([
      { verdict: "supported", quote: "Das Angeln vom Kai aus ist nicht erlaubt." },
      { verdict: "unsupported" },
      { verdict: "unchecked" },
    ]);
  });
});

describe.skipIf(!TEST_ENTAILMENT_MODELS)("the check in other languages, with the real models", async () => {
  const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
  let app;
  let api;
  beforeAll(async () => {
    const models = { FOOTNOTE_MODELS_DIR: TEST_ENTAILMENT_MODELS, ENTAILMENT_MODEL: "", EMBEDDING_PROVIDER: "none" };
    app = await launch(isolated({ ...(await anyDatabase()), ...model.settings, ...models }));
    api = await newProfile(app);
  });
  afterAll(() => Promise.all([app.stop(), model.close()]));

  it.each([
    ["Laut Hafenordnung darf man am Kai nicht angeln.", GERMAN, "supported", "Das Angeln vom Kai"],
    ["Das Angeln vom Kai aus ist erlaubt.", GERMAN, "contradicted", "Das Angeln vom Kai"],
    ["Im Hafen gibt es eine Tankstelle für Boote.", GERMAN, "unsupported", undefined],
    ["Das Angeln vom Kai aus ist verboten.", ENGLISH, "supported", "Fishing from the quay"],
    ["Маяк построили в 1897 году.", ENGLISH, "supported", "The lighthouse"],
    ["Está permitido pescar desde el muelle.", ENGLISH, "contradicted", "Fishing from the quay"],
    ["You are not allowed to fish from the quay.", GERMAN, "supported", "Das Angeln vom Kai"],
    ["A berth costs 42,000 yuan a year.", CHINESE, "supported", "泊位每年收费4.2万元。"],
    ["可以在码头钓鱼。", CHINESE, "contradicted", "禁止在码头钓鱼。"],
    ["تبلغ تكلفة المرسى 4200 دينار سنويًا.", ARABIC, "supported", "يكلف المرسى"],
    ["It is forbidden to fish from the quay.", [ENGLISH[0], GERMAN[1]], "supported", "Das Angeln vom Kai"],
  ])("judges %j", async (text, sources, verdict, quote) => {
    const { sentences } = await api.post("/check", { text, sources });
    expect(sentences.map((each) => [each.start, each.end, each.verdict, each.source, each.quote])).toEqual([
      [0, text.length, verdict, quote && 1, quote && expect.stringContaining(quote)],
    ]);
  });

  it.each([
    "Vielen Dank für Ihre Frage. Über Stromanschlüsse sagen die Unterlagen nichts. Fragen Sie am besten im Hafen nach.",
    "资料里没有说明是否提供电源。建议你直接问问工作人员。祝你航行愉快！",
    "Les documents ne parlent pas de l'électricité. Je vous suggère d'appeler la capitainerie.",
  ])("finds no claim in %j", async (text) => {
    expect((await api.post("/check", { text, sources: GERMAN })).sentences).toEqual([]);
  });

  it("cites the English page that a German answer comes from", async () => {
    const thread = await api.thread();
    await api.upload(thread, await makePdf(ENGLISH));
    model.script.push({ text: "Das Angeln vom Kai aus ist verboten. Im Hafen gibt es eine Tankstelle für Boote." });
    const { text, sentences, sources } = await api.say(thread, "Is fishing from the quay allowed?");
    expect(text).toMatch(/verboten\.? ?\[1\]/);
    expect(sources[0].text).toContain("Fishing from the quay");
    expect(sentences.map(({ verdict }) => verdict)).toEqual(["supported", "unsupported"]);
  });
});
