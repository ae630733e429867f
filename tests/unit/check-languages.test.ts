import { describe, expect, it, vi } from "vitest";
import { TextCheck } from "@/lib/turn/verify/text-check";

/** tests/app/checking-languages.test.ts has the real models. */
const absent = async () => undefined;
/** Every text is on the same subject as every other, and is a claim. */
const alike = async (texts) => texts.map(() => [Math.sqrt(0.85)]);
const answering = (entails, contradicts) => async () => ({ entails, contradicts });

async function check(text, texts, models = {}, source = {}) {
  const material = { sources: texts.map((text) => ({ text, ...source })), numbered: texts.length };
  const { statements } = await new TextCheck(material, { entail: absent, vectorise: absent, ...models }).finish(
    text,
    60,
  );
  return statements.map(({ check }) => check);
}
const verdictsOf = async (...given) => (await check(...given)).map(({ verdict }) => verdict);

const LEASE =
  "Die Miete für die Wohnung beträgt 1.240 Euro im Monat. Die Frist für eine Kündigung beträgt drei Monate.";
const ACCOUNTS =
  "Die Ergebnisse der Gesellschaft (in Mio. Euro)\n\t2022\t2021\nUmsatz\t46.298\t42.110\nGewinn\t5.363\t4.858";

describe("with no model, figures", () => {
  it.each([
    ["Die Miete für die Wohnung beträgt 1.420 Euro.", LEASE, "unsupported"],
    ["Die Miete für die Wohnung beträgt rund 1.200 Euro.", LEASE, "unchecked"],
    ["Die Miete für die Wohnung beträgt 1.200 Euro.", LEASE, "unsupported"],
    ["Die Frist für eine Kündigung beträgt 3 Monate.", LEASE, "unchecked"],
    ["Die Frist für eine Kündigung beträgt 6 Monate.", LEASE, "unsupported"],
    ["Auf Seite 37 steht, dass die Miete 1.240 Euro beträgt.", LEASE, "unchecked"],
    ["根据第37页，房租是每月1240欧元。", LEASE, "unchecked"],
    ["Der Umsatz lag im Jahr 2022 bei 46,3 Milliarden Euro.", ACCOUNTS, "unchecked"],
    ["Der Umsatz lag im Jahr 2022 bei 46.298 Milliarden Euro.", ACCOUNTS, "unsupported"],
    ["Der Gewinn lag im Jahr 2022 bei 4.858 Millionen Euro.", ACCOUNTS, "contradicted"],
    ["Der Gewinn stieg 2022 von 4.858 auf 5.363 Millionen Euro.", ACCOUNTS, "unchecked"],
    ["The revenue of the company was 360 million yuan.", "公司的营业收入为3.6亿元。", "unchecked"],
    ["The revenue of the company was 36 million yuan.", "公司的营业收入为3.6亿元。", "unsupported"],
    ["合同于2025年3月9日生效。", "The contract is in force from 9 March 2025.", "unchecked"],
    ["Товар можно вернуть за 30 дней.", "Товар можно вернуть в течение тридцати дней.", "unchecked"],
    ["The rent is 1,240 euros.", LEASE, "unchecked"],
    ["Die Miete beträgt 1.240 Euro.", "The rent for the flat is 1,240 euros a month.", "unchecked"],
    ["La serie se emitió en los años 70 en el país.", "The series was shown in the 1970s.", "unchecked"],
  ])("decide %j", async (claim, source, verdict) => {
    expect(await verdictsOf(claim, [source])).toEqual([verdict]);
  });
});

it("does not mark an English sentence that a source in another language may bear out, while it cannot read that", async () => {
  const entail = async (_premise, _hypothesis, language) => (language ? undefined : { entails: 0, contradicts: 0 });
  const english = "The flat is on the second floor of the house.";
  const claim = "You have to give notice for the flat in good time.";
  expect(await verdictsOf(claim, [english], { entail })).toEqual(["unsupported"]);
  expect(await verdictsOf(claim, [english, LEASE], { entail })).toEqual(["unchecked"]);
});

it("asks no multilingual model about English", async () => {
  const [entail, vectorise] = [vi.fn(answering(0, 0)), vi.fn(alike)];
  await check("The roof is made of slate. I hope that helps.", ["The rent is £900 a month."], { entail, vectorise });
  expect(new Set(entail.mock.calls.map(([, , language]) => language))).toEqual(new Set([undefined]));
  expect(vectorise).not.toHaveBeenCalled();
});

describe("the model's answer", () => {
  const claim = "Für die Wohnung gilt eine lange Frist bei der Kündigung.";

  it.each([
    [0.95, 0, "supported"],
    [0.4, 0.3, "unchecked"],
    [0, 0.99, "contradicted"],
    [0, 0, "unsupported"],
  ])("of %d for and %d against is %s", async (entails, contradicts, verdict) => {
    expect(await verdictsOf(claim, [LEASE], { entail: answering(entails, contradicts), vectorise: alike })).toEqual([
      verdict,
    ]);
  });

  it("does not mark what is said of the person's own words", async () => {
    const models = { entail: answering(0, 0.99), vectorise: alike };
    expect(await verdictsOf(claim, [LEASE], models, { firstPerson: true })).toEqual(["unchecked"]);
  });

  it("does not mark a translation whose sources were not all searched", async () => {
    const long = Array.from({ length: 400 }, (_, at) => `The clause that has the label c${at} is void.`).join(" ");
    expect(await check(claim, [long], { entail: answering(0, 0), vectorise: alike })).toMatchObject([
      { verdict: "unchecked", reason: "The sources are too long to be searched in another language." },
    ]);
  });
});
