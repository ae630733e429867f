import { toCardinal } from "n2words/ja-JP";
import type { Grammar } from "../grammar";

export const JAPANESE: Grammar = {
  language: "ja",
  script: /[\p{sc=Han}\p{sc=Hiragana}]/u,
  unspaced: true,
  spell: (value) => [toCardinal(value)],
  days: { おととい: -2, "きのう|昨夜|昨晩": -1, あした: 1, あさって: 2 },
  units: { days: "日間?", weeks: "週間?", months: "[かヶカヵケ箇]?月間?", years: "年間?", weekends: "週末" },
  weekdayForms: (name) => `${name}?`,
  last: "(?:先(?=[週月])|[去昨](?=年)){unit}",
  this: "今(?!日){unit}",
  next: "来(?!日){unit}",
  ago: ["{n}(?!月){unit}前"],
  lately: ["(?:過去|この|ここ|最近){n}{unit}"],
  sides: { before: "{}(?:より前|以前)", until: "{}まで", since: "{}(?:から|以降|以来)", after: "{}(?:より後|の後)" },
  ranges: ["{}(?:から|〜|~){}(?:まで|の間)?"],
  notDates: "先々|再来|一昨年|明日香|今日[子的]",
  writing: {
    wording: { days: "{date}に", weeks: "{date}の週に", months: "{year}年{month}月に", years: "{year}年に" },
    joins: [[/に⟧(?=[のはもにでがをと]|から|まで|より|中|末|以[降来前])/, "⟧"]],
    // "出発の3日前" is three days before leaving.
    notAfter: "[の毎数半]|[0-9一二三四五六七八九十百]",
    notBefore: "[0-9一二三四五六七八九十]+日|[度後朝]",
    asIs: "昨夜|昨晩|今日は[、。!！]|(?<=[うくすつぬむるた])[0-9一二三四五六七八九十]+[^。]{1,3}前",
  },
};
