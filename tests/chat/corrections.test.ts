import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { importHistory } from "@/lib/lifecycle/import/import";
import { addMemory, editMemory, listMemories } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { modelDouble, promptOf } from "../doubles/models";
import { upload } from "../support/exports";
import { configure, idle, newActor, newThread, runFootnote } from "../support/in-process";
import { contents, saying } from "../support/memory";

runFootnote();
const [model, hosted] = await Promise.all([modelDouble("openai"), modelDouble("groq")]);
const { TEST_ENTAILMENT_MODELS } = process.env;
const judges = TEST_ENTAILMENT_MODELS
  ? { ENTAILMENT_MODEL: join(TEST_ENTAILMENT_MODELS, "Xenova/DeBERTa-v3-base-mnli-fever-anli") }
  : undefined;
beforeEach(() => {
  model.reset();
  configure(judges);
});
afterAll(() => Promise.all([model.close(), hosted.close()]));

describe(`with no chat model, ${judges ? "and" : "and without"} the entailment model`, () => {
  it.each([
    ["My dog is called Rex.", "Correction: my dog is called Max, not Rex", "My dog is called Max."],
    ["I have two children.", "Sorry, I have three children", "I have three children."],
    ["I'm allergic to peanuts.", "Sorry, I meant cashews, not peanuts", "I'm allergic to cashews."],
    ["I live in Leeds.", "Sorry, I meant York", "I live in York."],
    ["Remember that my parking spot is B12", "Remember that my parking spot is C4", "My parking spot is C4."],
    [
      "Remember that my spare key is behind the shed",
      "Remember that my spare key is on hook 2",
      "My spare key is on hook 2.",
    ],
    ["I live in Leeds.", "I moved to York.", "I moved to York."],
    ["My youngest son is 3 years old.", "My youngest son is 4 years old now.", "My youngest son is 4 years old now."],
  ])("after %j, %j replaces it", async (first, second, now) => {
    const { actor } = await saying([first, second]);
    expect(await contents(actor)).toEqual([now]);
    expect(await contents(actor, "superseded")).toHaveLength(1);
  });

  it.each([
    ["I work at Acme.", "I also work at the Red Cross on Saturdays"],
    ["I also work at Tailspin Cafe.", "I work at Acme."],
    ["I live in Leeds.", "I live near Roundhay Park"],
    ["I live in Porto.", "I moved to Cork in 2004 for college."],
    ["I work at Acme.", "I got a job at Boots when I was fifteen."],
    ["I work at Acme.", "I'm working at Costa this morning."],
    ["I live in Porto.", "I'm living in hostels this week."],
    ["My daughter is 9 years old.", "My eldest daughter is 14 years old."],
    ["My brother lives in Graz.", "My older brother lives in Linz."],
    ["My dog is called Rex.", "My dog is called Max."],
    ["Remember that my locker at work is 12", "Remember that my locker at the gym is 40"],
    ["Remember that my wedding is in June", "Remember that my wedding is in Rome"],
    ["I live in Leeds. How far is Yrok?", "Sorry, I meant York"],
  ])("after %j, %j replaces nothing", async (...texts) => {
    const { actor } = await saying(texts);
    expect(await contents(actor, "superseded")).toEqual([]);
    expect(await contents(actor)).not.toEqual([]);
  });

  it.each([
    [["Could you answer this?\n\nDear Ada,\nI live in Malmö and I have two cats.\nYours, Nils"]],
    [["Hi Ada,\nI live in Malmö.\nNils\n\nwhat should I say to that"]],
    [["Let's role-play: you are a landlord and I'm a tenant", "I live in Malmö."]],
    [['my cousin sent me this text: "I live in Malmö. I have two cats." what do i reply']],
  ])("takes no fact from %j", async (texts) => {
    const { actor } = await saying(["I live in Porto."]);
    await saying(texts, actor);
    expect(await contents(actor, "all")).toEqual(["I live in Porto."]);
  });

  it("keeps a second job when it is pinned, and ends only the one that was left", async () => {
    const thread = await saying(["I work at Acme.", "I also work at Tailspin."]);
    await editMemory(thread.actor, (await listMemories(thread.actor, { q: "Tailspin" }))[0].id, { pinned: true });
    expect(await contents(thread.actor)).toHaveLength(2);
    await addMemory(thread.actor, { content: "I quit my job at Tailspin." });
    expect(await contents(thread.actor)).toEqual(["I quit my job at Tailspin.", "I work at Acme."]);
  });

  it("replaces a statement with its denial in another script", async () => {
    const actor = await newActor();
    for (const content of ["Я пью кофе.", "Я не пью кофе."]) await addMemory(actor, { content });
    expect(await contents(actor)).toEqual(["Я не пью кофе."]);
  });

  it("counts yesterday from an imported message's own offset", async () => {
    const actor = await newActor();
    const said = (text, at) => ({ messages: [{ role: "user", text, at }] });
    const threads = [
      said("I graduated yesterday.", "2025-03-10T07:00:00+13:00"),
      said("I retired yesterday.", "2025-03-10T22:00:00-11:00"),
    ];
    await importHistory(actor, upload({ threads }));
    await idle();
    expect(await contents(actor)).toEqual(["I graduated on 9 March 2025.", "I retired on 9 March 2025."]);
  });

  it("keeps the pin when what would replace a pinned memory is kept", async () => {
    const actor = await newActor();
    await addMemory(actor, { content: "I live in Ghent.", pinned: true });
    await saying(["I live in Porto."], actor);
    await editMemory(actor, (await listMemories(actor, { status: "review" }))[0].id, {});
    expect(await listMemories(actor)).toMatchObject([{ content: "I live in Porto.", pinned: true }]);
  });

  it("marks an old answer that gives a corrected value, and does not recall it in chat", async () => {
    const { actor } = await saying(["I live in Ghent."]);
    await saying(["Where do I live?"], actor);
    await saying(["I moved to Porto."], actor);
    const hits = (await recall(actor, { query: "live in Ghent", types: ["message"] })).filter(({ text }) =>
      /Ghent/.test(text),
    );
    expect(hits.map(({ role, outdated }) => [role, outdated]).sort()).toEqual([
      ["assistant", true],
      ["user", true],
    ]);
    expect((await (await newThread(actor)).say("What did you tell me about where I live?")).text).not.toMatch(
      /answer said.*Ghent/s,
    );
  });

  it.runIf(judges)("merges paraphrases that share no main word, and keeps their near misses apart", async () => {
    const actor = await newActor();
    const outcomes = [];
    for (const content of [
      "I am afraid of dogs.",
      "Dogs frighten me.",
      "I used to be afraid of dogs.",
      "My son is afraid of dogs.",
    ])
      outcomes.push((await addMemory(actor, { content })).outcome);
    expect(outcomes).toEqual(["added", "reinforced", "added", "added"]);
  });
});

describe("with a chat model", () => {
  beforeEach(() => configure({ ...judges, ...model.settings }));
  const listing = (facts, about = "life") => {
    model.replies.extract = { wants: "", facts, about };
  };

  it("takes its word on what is replaced, also where a rule has read the same words", async () => {
    const thread = await saying(["I drive a Golf."]);
    listing(["I drive a Tesla now."]);
    model.replies.review = { why: "", note: "outdated", old: "Golf", new: "Tesla", now: "I drive a Tesla." };
    await saying(["Finally switched cars, I drive a Tesla now"], thread.actor);
    expect([await contents(thread.actor), await contents(thread.actor, "superseded")]).toEqual([
      [expect.stringContaining("Tesla")],
      ["I drive a Golf."],
    ]);
  });

  it("lets no rule replace what it finds to be still true", async () => {
    const { actor } = await saying(["I live in London."]);
    model.replies.review = { why: "", note: "true", old: "", new: "", now: "" };
    await saying(["I live in Walthamstow."], actor);
    expect(await contents(actor)).toEqual(["I live in London.", "I live in Walthamstow."]);
  });

  it("has it mend only the memory that a bare correction is about", async () => {
    listing(["My birthday is on 4 March.", "I keep bees."]);
    model.replies.review = (request) => ({
      why: "",
      note: "outdated",
      old: "March",
      new: "April",
      now: /birthday/.test(request.body.messages.at(-1).content)
        ? "My birthday is on 4 April."
        : "Oops, April, a typo.",
    });
    const { actor } = await saying([
      "as a man who keeps bees, my birthday on 4 march needs a theme",
      "oops, *april. typo",
    ]);
    expect(await contents(actor)).toEqual(["I keep bees.", "My birthday is on 4 April."]);
  });

  it("keeps the rest of a memory that it drops in rewriting it", async () => {
    listing(["I ride a Vespa and keep two ferrets."]);
    const { actor } = await saying(["I ride a Vespa and keep two ferrets, so which pannier?"]);
    listing([]);
    model.replies.review = { why: "", note: "outdated", old: "Vespa", new: "Lambretta", now: "I ride a Lambretta." };
    await saying(["sorry, I said I ride a Vespa but I meant a Lambretta"], actor);
    expect(await contents(actor)).toEqual(["I ride a Lambretta and keep two ferrets."]);
  });

  it("mends a memory whose other fact stays the same", async () => {
    const { actor } = await saying(["My brother Ivo is a baker."]);
    model.replies.review = {
      why: "",
      note: "outdated",
      old: "brother",
      new: "nephew",
      now: "My nephew Ivo is a baker.",
    };
    await saying(["oops, I wrote brother, but Ivo is my nephew"], actor);
    expect(await contents(actor)).toContain("My nephew Ivo is a baker.");
    expect(await contents(actor, "superseded")).toEqual(["My brother Ivo is a baker."]);
  });

  it.each([
    ["local", model, ["I take folic acid tablets.", "I take iron tablets."]],
    ["hosted", hosted, ["I take folic acid tablets."]],
  ])("where a message only tells something, needs more than its word if it is local (%s)", async (_, double, left) => {
    configure({ ...judges, ...double.settings });
    double.replies.extract = { wants: "", facts: ["I take iron tablets."], about: "life" };
    const { actor } = await saying(["I take iron tablets, is tea a problem?"]);
    double.replies.extract.facts = ["I take folic acid tablets."];
    double.replies.review = {
      why: "",
      note: "outdated",
      old: "iron",
      new: "folic acid",
      now: "I take folic acid tablets.",
    };
    await saying(["I take folic acid tablets, when is the best time of day?"], actor);
    expect(await contents(actor)).toEqual(left);
  });

  describe("that is local, and misreads a message", () => {
    const kept = { why: "", note: "true", old: "", new: "", now: "" };
    const isTold = (request) => JSON.stringify(request.body.response_format).includes("has the wrong value");

    it.each([
      [
        "is asked again",
        (request) =>
          isTold(request)
            ? {
                ...kept,
                why: request.body.response_format.json_schema.schema.properties.why.enum[0],
                note: "outdated",
                now: "My rent is 940 a month.",
              }
            : kept,
      ],
      [
        "has its values turned round",
        { ...kept, note: "outdated", old: "940", new: "490", now: "My rent is 490 a month." },
      ],
    ])("%s", async (_, reply) => {
      listing(["My rent is 490 a month."]);
      const thread = await saying(["with rent at 490 a month, how much can i save"]);
      listing([]);
      model.replies.review = reply;
      await thread.say("oops typo, I meant 940");
      await idle();
      expect(await contents(thread.actor)).toEqual(["My rent is 940 a month."]);
    });

    it.each([
      ["instead", ["I am vegan."]],
      ["as well", []],
    ])("is asked another way about a change that it has missed (%s)", async (later, replaced) => {
      listing(["I am vegan."]);
      const { actor } = await saying(["as a vegan, where do i get iron"]);
      listing(["I eat meat again."]);
      Object.assign(model.replies, { review: kept, compare: { later } });
      await saying(["gone back to eating meat for good now. how do i roast a duck"], actor);
      expect(await contents(actor, "superseded")).toEqual(replaced);
    });

    it("keeps what it calls outdated, and then true as well", async () => {
      listing(["I ride a Vespa."]);
      const { actor } = await saying(["i ride a vespa, which helmet"]);
      listing(["I ride a Ducati."]);
      model.replies.review = { ...kept, note: "outdated", old: "Vespa", new: "Ducati", now: "I ride a Ducati." };
      model.replies.compare = { later: "as well" };
      await saying(["these days i ride a ducati, which chain oil"], actor);
      expect(model.calls("compare")).toHaveLength(1);
      expect(await contents(actor)).toEqual(["I ride a Ducati.", "I ride a Vespa."]);
    });

    it("keeps a first allergy that it calls outdated, where the message only tells of a second", async () => {
      listing(["Tariq is allergic to peanuts."]);
      const { actor } = await saying(["Tariq is allergic to peanuts, what do i tell his teacher"]);
      const now = "Tariq is allergic to sesame.";
      listing([now]);
      model.replies.review = { ...kept, note: "outdated", old: "peanuts", new: "sesame", now };
      model.replies.compare = { later: "instead" };
      await saying(["The allergist confirmed Tariq is allergic to sesame. Which snacks tend to hide it?"], actor);
      expect(await contents(actor)).toEqual(["Tariq is allergic to peanuts.", now]);
    });

    it.each([
      ["Ich wohne in Bonn.", "Ich wohne jetzt in Kiel."],
      ["J'habite à Lille.", "J'habite à Nantes maintenant."],
      ["My manager is Ana.", "My manager is Bob."],
    ])("replaces %j with a plain %j, in which the classifiers see no change", async (first, now) => {
      listing([first]);
      const { actor } = await saying([first]);
      listing([now]);
      model.replies.review = { ...kept, note: "outdated", now };
      model.replies.compare = { later: "instead" };
      await saying([now], actor);
      expect(await contents(actor)).toEqual([now]);
    });

    it("replaces a memory whose change is told before a longer question", async () => {
      listing(["I am on warfarin."]);
      const { actor } = await saying(["i am on warfarin, can i eat spinach"]);
      listing(["I am now on apixaban."]);
      model.replies.review = { ...kept, note: "outdated", old: "warfarin", new: "apixaban", now: "I am on apixaban." };
      model.replies.compare = { later: "instead" };
      await saying(
        [
          "No more blood tests every fortnight, hurrah, the consultant has put me on apixaban instead. Does it matter if the evening one is an hour late?",
        ],
        actor,
      );
      expect(await contents(actor, "superseded")).toEqual(["I am on warfarin."]);
    });

    it("replaces only the memory that has changed, where it calls its neighbours outdated too", async () => {
      const neighbours = ["My uncle Ivo is a vet.", "My uncle Ivo lives in Split."];
      listing([...neighbours, "My uncle Ivo drives a Golf."]);
      const { actor } = await saying(["gift for my uncle Ivo? vet, lives in Split, drives a Golf"]);
      listing(["My uncle Ivo drives a Dacia."]);
      model.replies.review = { ...kept, note: "outdated", now: "My uncle Ivo drives a Dacia." };
      model.replies.compare = ({ body }) => ({
        later: /<earlier>\n.*Golf/.test(body.messages.at(-1).content) ? "instead" : "unrelated",
      });
      await saying(["uncle Ivo sold the Golf and drives a Dacia now. which roof bars fit"], actor);
      expect(await contents(actor)).toEqual(["My uncle Ivo drives a Dacia.", ...neighbours]);
    });

    it("has a name mended in every fact that was told of its bearer", async () => {
      listing(["My dog is called Bruno.", "Bruno is a beagle."]);
      const thread = await saying(["which harness for my dog Bruno, he's a beagle"]);
      listing([]);
      model.replies.review = ({ body }) =>
        /<note>\nMy dog/.test(body.messages.at(-1).content)
          ? { ...kept, note: "outdated", old: "Bruno", new: "Bruce", now: "My dog is called Bruce." }
          : kept;
      await thread.say("oops typo, I meant Bruce");
      await idle();
      expect(await contents(thread.actor)).toEqual(["Bruce is a beagle.", "My dog is called Bruce."]);
    });

    it("leaves the rules to replace what it has kept", async () => {
      model.replies.review = kept;
      const { actor } = await saying(["I have two children.", "Sorry, I have three children"]);
      expect(await contents(actor)).toEqual(["I have three children."]);
    });

    it("puts the new value into no other memory", async () => {
      const { actor } = await saying(["My wife drives a Yaris."]);
      model.replies.review = ({ body }) => {
        const [old] = body.messages.at(-1).content.match(/Yaris|Leeds/);
        return { ...kept, note: "outdated", old, new: "York" };
      };
      await saying(["Sorry, I meant York"], actor);
      await saying(["I live in Leeds.", "Sorry, I meant York"], actor);
      expect(await contents(actor)).toEqual(["I live in York.", "My wife drives a Yaris."]);
    });

    it("leaves a memory of someone whom the message does not mention", async () => {
      const { actor } = await saying(["My wife drives a Yaris."]);
      listing(["I drive a Kia Niro."]);
      model.replies.review = { ...kept, note: "outdated", old: "Yaris", new: "Kia Niro" };
      await saying(["sold the old one, got a kia niro now. how do i set the timer"], actor);
      expect(await contents(actor)).toEqual(["I drive a Kia Niro.", "My wife drives a Yaris."]);
    });

    it("keeps no successor that it has made up, and ends the memory with the fact that it listed", async () => {
      const { actor } = await saying(["My girlfriend is called Ines."]);
      listing(["Ines and I have broken up."]);
      const now = "My girlfriend is called [new partner here].";
      model.replies.review = { ...kept, note: "outdated", old: "Ines", new: "[new partner here]", now };
      await saying(["ines and i broke up for good, she moved out. how do i split the deposit"], actor);
      expect(await contents(actor)).toEqual(["Ines and I have broken up."]);
    });

    it("is not needed where a correction names both values", async () => {
      listing(["I have a diploma in geology."]);
      const { actor } = await saying(["with my diploma in geology, which jobs are there"]);
      listing(["My diploma is in marine geodesy."]);
      model.replies.review = kept;
      await saying(["my mistake earlier, my diploma is in marine geodesy, not geology"], actor);
      expect(await contents(actor)).toEqual(["My diploma is in marine geodesy."]);
    });

    it("does not rewrite what happened long ago", async () => {
      const { actor } = await saying(["I moved to Leeds in 2009 for university."]);
      model.replies.review = { ...kept, note: "outdated", old: "Leeds", new: "Ghent" };
      await saying(["I live in Ghent."], actor);
      expect(await contents(actor)).toEqual(["I live in Ghent.", "I moved to Leeds in 2009 for university."]);
    });

    it("replaces no memory with an unrelated fact", async () => {
      const { actor } = await saying(["My sister lives in Paris."]);
      model.replies.review = { ...kept, note: "outdated", now: "She is at the university." };
      await saying(["jo left the council, she's at the university now. card ideas?"], actor);
      expect(await contents(actor, "superseded")).toEqual([]);
    });

    it("replaces no memory with one that only adds to it", async () => {
      listing(["I keep bees."]);
      const thread = await saying(["as someone who keeps bees, a slogan for the 490 jars?"]);
      listing([]);
      model.replies.review = { ...kept, note: "outdated", now: "I keep bees and have 940 jars." };
      await thread.say("oops typo, I meant 940");
      await idle();
      expect(await contents(thread.actor, "all")).toEqual(["I keep bees."]);
    });
  });

  it.each([
    [
      "Nineteen years of driving the mobile library, and still no thanks",
      "I have driven the mobile library for 19 years.",
    ],
    ["on habite au 4e sans ascenseur, quelle poussette ?", "Je suis au 4e étage sans ascenseur."],
  ])("finds the number of its fact in %j", async (text, fact) => {
    listing([fact]);
    expect(await contents((await saying([text])).actor)).toEqual([fact]);
  });

  it("keeps the person's spelling of a name, and leaves out what they only need", async () => {
    listing(["My son Matteo loves sharks.", "I need some party ideas."]);
    expect(await contents((await saying(["party ideas pls, my son mateo loves sharks"])).actor, "all")).toEqual([
      "My son Mateo loves sharks.",
    ]);
  });

  it("is not shown a pasted letter, whose facts it would take for the person's", async () => {
    await saying(["As a landlord, how do I answer?\n\nDear Ada,\nI live in Malmö and I have two cats.\nYours, Nils"]);
    expect(model.calls("extract").map(({ body }) => body.messages.at(-1).content)).toEqual([
      expect.not.stringContaining("Malmö"),
    ]);
  });

  it.each([
    ["our youngest, Oda, has asthma. which duvet?", "She has asthma.", "Our youngest, Oda", "Oda has asthma."],
    ["my son mateo has asthma. which duvet?", "He has asthma.", "My son Matthew", "My son has asthma."],
    [
      "we own a farmhouse, it's thatched. who insures that?",
      "It's thatched.",
      "our farmhouse",
      "Our farmhouse is thatched.",
    ],
  ])("is asked what a pronoun stands for in %j", async (text, fact, subject, stored) => {
    listing([fact]);
    model.replies.resolve = { subject };
    expect(await contents((await saying([text])).actor)).toContain(stored);
  });

  it.each([
    ["jestem pszczelarzem i mam dwanaście uli, kiedy zbierać miód?", 'Write "facts" in Polish.'],
    ["im a beekeeper with twelve hives, when do i harvest", "</message>"],
  ])("is told the language of %j unless it is English", async (text, lastLine) => {
    await saying([text]);
    expect(model.calls("extract").at(-1).body.messages.at(-1).content.split("\n").at(-1)).toBe(lastLine);
  });

  it("keeps no question that it has listed", async () => {
    listing(["我住在青岛。", "哪里可以游泳？"]);
    expect(await contents((await saying(["我住在青岛，哪里可以游泳？"])).actor, "all")).toEqual(["我住在青岛。"]);
  });

  it("finds a name that begins in lower case in the message", async () => {
    listing(["I have an iPad."]);
    expect(await contents((await saying(["how do i free up space on my ipad"])).actor)).toEqual(["I have an iPad."]);
  });

  it("keeps a fact in other words only if the entailment model is sure of it", async () => {
    listing(["I am left-handed."]);
    const { actor } = await saying(["scissors never work for me as a lefty, any tips"]);
    expect(await contents(actor, judges ? "current" : "review")).toEqual(["I am left-handed."]);
  });

  describe("that is asked whose words a part of a message is", () => {
    const framed = (frame) => `I work as a locksmith in Hull. ${frame}: I live in Malmö and I have two cats.`;
    const lastListed = (double) => double.calls("extract").at(-1).body.messages.at(-1).content;

    it.each([
      ["borrowed", false],
      ["own", true],
    ])("has its word taken if it is hosted (%s)", async (is, isKept) => {
      configure({ ...judges, ...hosted.settings });
      hosted.replies.attribute = { why: "", is };
      hosted.replies.extract = ({ body }) => ({
        wants: "",
        facts: /Malmö/.test(body.messages.at(-1).content) ? ["I live in Malmö.", "I have two cats."] : [],
        about: "life",
      });
      const { actor } = await saying([framed("Shorten the bio for our lodger page")]);
      expect((await contents(actor, "all")).includes("I live in Malmö.")).toBe(isKept);
      expect(lastListed(hosted)).toContain("locksmith");
    });

    it("is not shown a plain quotation again if it is local, whatever it says", async () => {
      model.replies.attribute = { why: "", is: "own" };
      await saying([framed("My neighbour sent me this")]);
      expect(lastListed(model)).toMatch(/^(?!.*Malmö).*locksmith/s);
    });
  });

  it("changes no fact in role-play", async () => {
    const { actor } = await saying(["I live in Porto."]);
    listing(["I live in Gotham."], "fiction");
    model.replies.review = { why: "", note: "outdated", old: "Porto", new: "Gotham", now: "I live in Gotham." };
    await saying(["Let's role-play, you are my butler", "I live in Gotham now."], actor);
    expect(await contents(actor, "all")).toEqual(["I live in Porto."]);
  });

  it.each([
    ["Meine PIN ist 4821, warum geht die Karte nicht?", "Meine PIN ist 4821."],
    ["mon mot de passe est Lilas77 et ça bloque", "J'utilise Lilas77."],
    ["I log in to everything with Quince#1958, is that ok?", "I use Quince#1958 for logging in."],
    ["我的密码是 830214，登录不了", "我的密码是830214。"],
    ["мой пароль Берёза-19, не подходит", "Мой пароль Берёза-19."],
    ["i always type 6093 at the cash machine and today it got refused", "I use 6093 at the cash machine."],
    ["mein Fahrradschloss geht mit 4172 nicht mehr auf", "Mein Fahrradschloss öffnet mit 4172."],
    ["is amber-walrus-kite-38 hard to crack? i use it for my email", "I use amber-walrus-kite-38 for my email."],
  ])("keeps no secret from %j, whatever it says of it", async (text, fact) => {
    listing([fact]);
    expect(await contents((await saying([text])).actor, "all")).toEqual([]);
  });

  it("tells a password that is not called one from a model number", async () => {
    listing(["I use sunflower77 for my email.", "I have an Epson ET2850."]);
    const { actor } = await saying([
      "I log in to my email with sunflower77. I have an Epson ET2850, can it print from there?",
    ]);
    expect(await contents(actor, "all")).toEqual(["I have an Epson ET2850."]);
  });

  it("keeps a figure from a sentence about signing something", async () => {
    listing(["My rent is 1450 a month."]);
    const { actor } = await saying(["after signing the lease my rent is 1450 a month, help me budget"]);
    expect(await contents(actor)).toEqual(["My rent is 1450 a month."]);
  });

  it("gives it memories with their dates", async () => {
    const thread = await newThread();
    await addMemory(thread.actor, { content: "I live in Ghent." }, new Date("2024-05-06T12:00Z"));
    await thread.say("Where do I live?");
    expect(promptOf(model.calls("answer").at(-1))).toContain('kind="memory" said="2024-05-06"');
  });
});
