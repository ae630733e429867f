import { toCardinal } from "n2words/ru-RU";
import type { Grammar } from "../grammar";

const ENDING = "(?:ый|ий|ая|ое|ее|ой|ей|ом|ем|ым|им|ого|его|ую|ые|ие|ых|их)";

export const RUSSIAN: Grammar = {
  language: "ru",
  script: /^(?!.*[іїєўј]).*?\p{sc=Cyrillic}/su,
  spell: (value) => [toCardinal(value), toCardinal(value, { gender: "feminine" })],
  numbers: { одну: 1 },
  units: {
    days: "день|дн(?:я|ей)",
    weeks: "недел[яиеюь]",
    months: "месяц(?:а|е|ев)?",
    years: "год[ау]?|лет",
    weekends: "выходны[ех]",
    ...{ spring: "весной", summer: "летом", autumn: "осенью", winter: "зимой" },
  },
  monthForms: (name) => name.replace(/[ьйяа]?$/, "[ьйяае]?"),
  weekdayForms: (name) => name.replace(/а$/, "[ауы]").replace(/([кг])$/, "$1а?"),
  last: `прошл${ENDING} {unit}`,
  this: "эт(?:от|а|о|у|ой|ом|им|ого|и|их) {unit}",
  next: `следующ${ENDING} {unit}`,
  ago: ["{n} {unit}(?: тому)? назад", "{unit}(?: тому)? назад"],
  ahead: ["через {n} {unit}"],
  lately: ["последни[ех] {n} {unit}", "последн(?:ий|юю) {unit}"],
  lead: "во?|на|за",
  tail: " (?:год[ау]?|г)",
  sides: { before: "до {}", until: "по {}", since: "со? {}", after: "после {}" },
  ranges: ["со? {} (?:по|до) {}"],
  writing: {
    wording: { days: "{date}", weeks: "на неделе с {date}", months: "в {month} {year} года", years: "в {year} году" },
    joins: [
      [/\sг\.⟧/, " года⟧"],
      [/[ьй]?( \d{4} года⟧)(?<=⟦в .*)/, "е$1"],
    ],
    notAfter: "на|за|по|к|чем|как|пару|несколько|много|полтора|пол",
    notBefore: "же",
    // Only "в прошлом году" and "на прошлой неделе" say when. Other cases are parts of the sentence.
    asIs: "(?<!(?:^|[^а-я])(?:во?|на) )(?:прошл|следующ|эт)[а-я]+ (?:недел|месяц|год|[а-я]*(?:ник|сред|четверг|пятниц|суббот|воскрес))|(?:^| )(?:за|на) (?:сегодня|завтра|вчера|[а-я]+(?:ый|ий|ую|от|ту) )|через|сегодня я (?:живу|работаю) ",
  },
};
