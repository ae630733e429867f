import { toCardinal } from "n2words/ar-SA";
import type { Grammar } from "../grammar";

export const ARABIC: Grammar = {
  language: "ar",
  locales: ["ar-SY", "ar-MA", "ar-DZ"],
  script: /\p{sc=Arabic}/u,
  spell: (value) =>
    [toCardinal(value), toCardinal(value, { gender: "feminine" })].flatMap((word) => [word, word.replace(/ون$/, "ين")]),
  days: { "أول من أمس|أمس الأول|أول البارحة": -2, "ب?الأمس|البارحة": -1, "بعد غد": 2 },
  units: {
    days: "يوم(?:ا|ين)?|(?:ال)?أيام",
    weeks: "(?:ال)?(?:أسبوع(?:ا|ين)?|أسابيع)",
    months: "(?:ال)?(?:شهر(?:ا|ين)?|أشهر|شهور)",
    years: "(?:ال)?(?:سنة|سنتين|سنوات|سنين|عام(?:ا|ين)?|أعوام)",
    weekends: "(?:عطلة )?نهاية الأسبوع",
    ...{ spring: "الربيع", summer: "الصيف", autumn: "الخريف", winter: "الشتاء" },
  },
  numbers: { "يومين|أسبوعين|شهرين|سنتين|عامين": 2 },
  last: "{unit} (?:الماضي|الفائت|المنصرم)ة?",
  this: "هذ[اه] {unit}",
  next: "{unit} (?:القادم|المقبل)ة?",
  ago: ["(?:قبل|منذ) {n} {unit}", "(?:قبل|منذ) {unit}"],
  lately: ["آخر {n} {unit}", "{unit} ال{n} (?:الماضية|الأخيرة)"],
  lead: "(?:في|خلال)(?: شهر| عام| سنة| يوم)?|شهر|عام|سنة|يوم",
  prefix: "[وف]",
  sides: { before: "قبل {}", until: "حتى {}", since: "منذ {}", after: "بعد {}" },
  ranges: ["من {} (?:إلى|حتى) {}", "بين {} و ?{}"],
  notDates:
    "(?:في|كل|طوال|طول|نفس|ذلك|خلال) اليوم|اليوم ال(?:تالي|سابق|أول|ثاني|أخير|واحد|ذي)|قبل ال(?:أسبوع|شهر|سنة|عام|أيام)(?! ال)",
  writing: {
    wording: { days: "في {date}", weeks: "في أسبوع {date}", months: "في {month} {year}", years: "في عام {year}" },
    joins: [[/(منذ|حتى|صباح|مساء|ليلة) ⟦في /, "⟦$1 "]],
    notAfter: "من|إلى|عن|على|قبل|بعد|مثل|طوال|بداية|نهاية|منتصف|أول|آخر",
    notBefore: "من|ونصف|واحدة?|كانت?",
    // "اليوم" is also "the day", and "منذ" is "for" as well as "ago".
    asIs: "اليوم|منذ (?!أمس|ال)",
  },
};
