import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { AnswerPrinter } from "@/bin/client/answer-printer";
import { Markdown } from "@/components/chat/markdown";
import { parseBlocks, proseIn } from "@/lib/language/markdown";
import { inertPieces } from "@/lib/runs/inert-markdown";

const drawn = (text, streaming = false) => renderToStaticMarkup(createElement(Markdown, { text, streaming }));
const boldIn = (html) => /<strong>(.*?)<\/strong>/.exec(html)?.[1];

const BOLD = [
  ["押金是", "三个月房租（含税）", "在签约时支付。"],
  ["敷金は", "「家賃の三か月分」", "です。"],
  ["", "注意：", "押金不退。"],
  ["보증금은 ", "3개월치(세금 포함)", "입니다."],
  ["The deposit is ", "three months (with tax)", " in all."],
];

it.each(BOLD)("draws %s**%s**%s in bold, and shows no asterisk while it streams", (before, bold, after) => {
  const text = `${before}**${bold}**${after}`;
  expect(boldIn(drawn(text))).toBe(bold);
  for (let end = 1; end <= text.length; end++) expect(drawn(text.slice(0, end), true)).not.toContain("*");
  expect(boldIn(drawn(`${before}**${bold}`, true))).toBe(bold);
});

it.each(BOLD)("reads %s**%s**%s on the server as the page does, and passes it on unchanged", (before, bold, after) => {
  const text = `${before}**${bold}**${after}`;
  const [{ tree }] = parseBlocks(text);
  expect([...proseIn(tree)].map(({ value }) => value)).toEqual([before, bold, after].filter(Boolean));
  expect([...inertPieces(`${text}<b>`)].join("")).toBe(`${text}\\<b>`);
  const printer = new AnswerPrinter();
  expect([...text].map((character) => printer.push(character)).join("") + printer.flush()).toBe(text);
});

it("leaves asterisks that are no emphasis", () => {
  expect(drawn("面积是 3 ** 2 ** 平方米，写作 `**（含税）**`。")).not.toContain("<strong>");
});
