import { toCardinal } from "n2words/zh-Hans-CN";
import type { Grammar } from "../grammar";

const WEEK = "(?:周|週|星期|礼拜|禮拜)";

export const CHINESE: Grammar = {
  language: "zh",
  locales: ["zh-Hant"],
  script: /^(?!.*[\p{sc=Hiragana}\p{sc=Katakana}]).*?\p{sc=Han}/su,
  unspaced: true,
  spell: (value) => [toCardinal(value, { formal: false }).replace(/^一十/, "十")],
  numbers: { "两|兩": 2 },
  days: { 大前天: -3, "昨晚|昨日": -1, 今日: 0, "大[后後]天": 3 },
  units: { days: "天", weeks: `[个個]?${WEEK}`, months: "[个個]?月", years: "年", weekends: "[个個]?[周週]末" },
  weekdayForms: (name) => `${WEEK}${name.slice(-1).replace("日", "[日天]")}`,
  last: "上[个個]?(?!年){unit}",
  this: "[这這本][个個]?{unit}",
  next: "下[个個]?(?!年){unit}",
  ago: ["{n}(?!月){unit}[之以]?前"],
  lately: ["(?:最近|[过過]去的?){n}{unit}"],
  lead: "在",
  tail: "份",
  sides: {
    before: "{}[之以]前",
    until: "(?:直到|截至){}",
    since: "(?:自从|自從|从|從|自){}(?:以[来來]|起|[开開]始)?",
    after: "{}[之以][后後]",
  },
  ranges: ["[从從]?{}(?:到|至){}(?:之[间間])?"],
  notDates: "上上|下下|[一每]周[一天日]次",
  writing: {
    wording: { days: "{date}", weeks: "{date}那一周", months: "{year}年{month}月", years: "{year}年" },
    notAfter: "[每几幾半两兩]|[0-9一二三四五六七八九十百]",
    notBefore: "[0-9一二三四五六七八九十]+[号號日]|[头頭][条條]|[往夕后後]",
    asIs: "昨晚|今日",
  },
};
