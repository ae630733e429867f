import { describe, expect, it, vi } from "vitest";
import { figuresIn } from "@/lib/language/numbers";
import { withFootnotes } from "@/lib/turn/verify/footnotes";
import { TextCheck } from "@/lib/turn/verify/text-check";
import { markLines, withQuotes } from "@/lib/turn/verify/verdicts";

/** These take the model out of it: it is absent, or agrees with everything. tests/app/checking.test.ts has the real one. */
const absent = async () => undefined;
const agrees = async () => ({ entails: 0.99, contradicts: 0 });

async function check(answer, texts, entail = agrees, material = {}) {
  const sources = texts.map((text) => ({ text }));
  const checked = await new TextCheck(
    { sources, numbered: texts.length, ...material },
    { entail, vectorise: absent },
  ).finish(answer, 60);
  const { text, order, sentences } = withFootnotes(answer, checked, texts.length);
  const ordered = order.map((number) => sources[number - 1]);
  return {
    text,
    sources: ordered,
    sentences: withQuotes(sentences, ordered).map((each) => ({
      ...each,
      text: text.slice(each.start, each.end),
      cells: each.grounds?.flatMap(({ source, cells = [] }) =>
        cells.map((cell) => ordered[source].text.slice(...cell)),
      ),
    })),
  };
}
const verdictsOf = async (...given) => (await check(...given)).sentences.map(({ verdict }) => verdict);

const ACCOUNTS =
  "Results (in millions)\n\t2022\t2021\nNet sales\t$46,298\t$42,110\nCost of sales\t30,120\t28,004\nNet income\t5,363\t4,858";
const LEASE = "The rent is £900 per month. The deposit is £1,350. The tenant may keep one cat.";
const KETTLE = "The kettle holds 1.7 litres. The warranty lasts three years.";

it.each([
  ["46,298", "en", [46_298]],
  ["46.298", "en", [46.298]],
  ["46.298", "de", [46_298]],
  ["46,298", "de", [46.298]],
  ["1.234,5 and 1,234.5", "en", [1_234.5, 1_234.5]],
  ["46\u202f298,5", "fr", [46_298.5]],
  ["12,34,567", "en", [1_234_567]],
  ["31.12.2026", "de", [31, 12, 2026]],
  ["1,2 Milliarden", "de", [1.2e9]],
  ["3.5万", "zh", [35_000]],
  ["$5m over 5 m", "en", [5e6, 5]],
  ["twenty-one, and the ninth", "en", [21, 9]],
  ["Q3 of FY2021", "en", [2021]],
])("reads %j in %s", (text, language, values) => {
  expect(figuresIn(text, language).map(({ value, scale }) => value * scale)).toEqual(values);
});

describe("a figure", () => {
  it.each([
    ["Net sales were $46.3 billion in 2022.", "supported", ["$46,298"]],
    ["Net sales were about $46,000 million.", "supported", ["$46,298"]],
    ["Net sales rose by $4,188 million.", "supported", ["$46,298", "$42,110"]],
    ["Net sales rose by 9.9%.", "supported", ["$46,298", "$42,110"]],
    ["Net income was 11.6% of net sales in 2022.", "supported", ["5,363", "$46,298"]],
    ["Net income over both years was $10,221 million.", "supported", ["5,363", "4,858"]],
    ["Net sales were $46,298 million and net income was $5,363 million.", "supported", ["$46,298", "5,363"]],
    ["Net income was $5,363 million and cost of sales was $46,298 million.", "contradicted", ["30,120"]],
    ["Net income was 4,858 in 2022 and 5,363 in 2021.", "contradicted", ["5,363"]],
    ["In 2021 and 2022 net income was 4,858 and 5,363.", "supported", ["4,858", "5,363"]],
    ["Net sales were $46,298 million in 2022, up from $42,110 million.", "supported", ["$46,298", "$42,110"]],
    ["Net income in 2022 was higher than $4,858 million.", "supported", ["4,858"]],
    ["Net sales were $46,298 billion.", "unsupported", undefined],
    ["Net sales rose by 14%.", "unsupported", undefined],
    ["Net income was $4,858 million in 2022.", "contradicted", ["5,363"]],
    ["Net income was $28,004 million in 2021.", "contradicted", ["4,858"]],
  ])("in %j is %s", async (claim, verdict, cells) => {
    const [sentence] = (await check(claim, [ACCOUNTS])).sentences;
    expect([sentence.verdict, sentence.cells]).toEqual([verdict, cells]);
  });

  it("seldom follows from a table by chance", async () => {
    const claims = Array.from({ length: 98 }, (_, n) => `Net sales rose by ${n + 2}%.`);
    const verdicts = await Promise.all(claims.map((claim) => verdictsOf(claim, [ACCOUNTS])));
    expect(verdicts.flat().filter((verdict) => verdict === "supported").length).toBeLessThan(5);
  });

  it("is supported if the calculator worked it out, rounded or not", async () => {
    const claim = "The rent comes to £207.69 a week.";
    expect(await verdictsOf(claim, [LEASE])).toEqual(["unsupported"]);
    expect(await verdictsOf(claim, [LEASE], agrees, { results: ["≈ 207.6923077"] })).toEqual(["supported"]);
  });

  it("is read by the language of its own text", async () => {
    const german = ["Der Umsatz der Gesellschaft betrug im letzten Jahr 46.298 Euro."];
    expect(await verdictsOf("Revenue was 46,298 euros. Revenue was 46.298 euros.", german)).toEqual([
      "unchecked",
      "unsupported",
    ]);
    expect(await verdictsOf("Der Umsatz betrug insgesamt 46.298 Millionen Dollar.", [ACCOUNTS])).toEqual(["unchecked"]);
  });
});

it("takes a year for the column that has it among other words, whatever another table has", async () => {
  const table = "Year ended\tMarch 28, 2023\tMarch 29, 2022\nProfit\t1,419\t2,454";
  const headless = "Opening balance\t12\t90\t700\nProfit\t0\t0\t2,454";
  expect((await check("Profit was 2,454 in 2023.", [headless, table])).sentences).toMatchObject([
    { verdict: "contradicted", cells: ["1,419"] },
  ]);
});

it("prefers a sentence about the claim to a table that has its figure by chance", async () => {
  const table = "\t2023\t2022\nInterest\t35\t25";
  const prose = "Women filled 25% of the new salaried positions.";
  expect(await verdictsOf("Women filled 25% of new salaried positions in 2023.", [table, prose])).toEqual([
    "supported",
  ]);
});

it("gives each cell of an answer's table its headers", async () => {
  const { sentences } = await check("| | 2022 | 2021 |\n|---|---|---|\n| Net income | 4,858 | 4,858 |", [ACCOUNTS]);
  expect(sentences).toMatchObject([
    { text: "4,858", verdict: "contradicted", cells: ["5,363"] },
    { text: "4,858 [1]", verdict: "supported", cells: ["4,858"] },
  ]);
});

it("judges a long sentence's claims apart, and cites the source of each", async () => {
  const entail = vi.fn(agrees);
  const long =
    "The monthly rent for the flat is £900 under this lease, and the warranty on the kettle lasts three full years";
  expect((await check(`${long}.`, [KETTLE, LEASE], entail)).text).toBe(`${long}. [1][2]`);
  expect(entail.mock.calls.map(([premise]) => premise)).toEqual([
    "The rent is £900 per month.",
    "The warranty lasts three years.",
  ]);
});

it("adds a missing citation, corrects a wrong one where it stands, and leaves that of a marked sentence", async () => {
  const answer = "According to [1], the rent is £900. The warranty lasts three years. The kettle holds 25 litres [1].";
  const { text, sources, sentences } = await check(answer, [KETTLE, LEASE]);
  expect(text).toBe(
    "According to [1], the rent is £900. The warranty lasts three years. [2] The kettle holds 25 litres [2].",
  );
  expect(sources.map((source) => source.text)).toEqual([LEASE, KETTLE]);
  expect(sentences).toMatchObject([
    { source: 0, quote: "The rent is £900 per month." },
    { source: 1, quote: "The warranty lasts three years.", text: "The warranty lasts three years. [2]" },
    { verdict: "unsupported", reason: "“25” is not in the sources." },
  ]);
  expect(markLines({ text, sources, sentences })).toEqual([
    "2 of 3 sentences confirmed.",
    "- Not confirmed: “The kettle holds 25 litres.” “25” is not in the sources.",
  ]);
});

it("marks no advice, greeting, question, heading, code or word that the sources lack something", async () => {
  const denies = async () => ({ entails: 0.001, contradicts: 0.001 });
  const answer =
    "Dear Ms Pike,\n\n## Your 44 options\n\nYou may want to ask a solicitor. Would you like 55 more? The document does not say who pays.\n\n```\nrent = 66\n```\n\nThe roof is slate.\n\nKind regards, Marta Quill";
  expect((await check(answer, [LEASE], denies)).sentences).toMatchObject([
    { text: "The roof is slate.", verdict: "unsupported" },
  ]);
});

it("confirms nothing with no model, but still cites and finds a wrong figure", async () => {
  expect(
    (await check("The warranty lasts three years. The rent is £950.", [LEASE, KETTLE], absent)).sentences,
  ).toMatchObject([
    { text: "The warranty lasts three years. [1]", verdict: "unchecked", reason: "The checking model is not loaded." },
    { verdict: "unsupported" },
  ]);
});

it("does not mark what an answer adds to a memory, and says nothing of one that uses none", async () => {
  const of = (answer) => verdictsOf(answer, ["The person lives in Leeds."], agrees, { mayAdd: true });
  expect(await of("You live in Leeds. Saturn has 146 moons.")).toEqual(["supported", "unchecked"]);
  expect(await of("Saturn has 146 moons.")).toEqual([]);
});

it("checks each sentence once, as soon as the next begins", async () => {
  const entail = vi.fn(agrees);
  const checking = new TextCheck({ sources: [{ text: LEASE }], numbered: 1 }, { entail, vectorise: absent });
  checking.follow("The rent is £900. The dep");
  await vi.waitUntil(() => entail.mock.calls.length);
  await checking.finish("The rent is £900. The deposit is £1,350.", 60);
  expect(entail.mock.calls.map(([, hypothesis]) => hypothesis)).toEqual([
    "The rent is £900.",
    "The deposit is £1,350.",
  ]);
});

it("leaves what it has no time for unchecked", async () => {
  const checking = new TextCheck({ sources: [{ text: LEASE }], numbered: 1 }, { entail: agrees, vectorise: absent });
  const { statements } = await checking.finish("The rent is £900.", -1);
  expect(statements.map(({ check }) => check.verdict)).toEqual(["unchecked"]);
});
