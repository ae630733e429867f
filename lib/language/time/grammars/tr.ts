import { toCardinal } from "n2words/tr-TR";
import type { Grammar } from "../grammar";

export const TURKISH: Grammar = {
  language: "tr",
  spell: (value) => [toCardinal(value)],
  days: { "evvelki gün": -2 },
  units: {
    days: "gün",
    weeks: "hafta",
    months: "ay",
    years: "yıl|sene",
    weekends: "hafta ?sonu",
    ...{ spring: "(?:ilk)?bahar", summer: "yaz", autumn: "sonbahar", winter: "kış" },
  },
  weekdayForms: (name) => (name === "pazar" ? "pazar günü|(?<=geçen )pazar" : `${name}(?: günü)?`),
  last: "(?:geçen|geçtiğimiz) {unit}",
  this: "bu {unit}",
  next: "(?:gelecek|önümüzdeki) {unit}",
  ago: ["{n} {unit} (?:önce|evvel)"],
  lately: ["son {n} {unit}"],
  tail: "'?(?:[dt][ae](?:ki)?|k[iü])| (?:ay|yıl|hafta)s?ında| tarihinde",
  sides: {
    before: "{}(?: ayın| yılın)?'?[dt][ae]n önce",
    until: "{}(?: ayın| yılın)?'?y?[ae] kadar",
    since: "{}(?: ayın| yılın)?'?[dt][ae]n (?:beri|itibaren)",
    after: "{}(?: ayın| yılın)?'?[dt][ae]n sonra",
  },
  ranges: ["{}'?[dt][ae]n {}'?y?[ae] kadar", "{} (?:ile|ve) {} arası(?:nda)?"],
  writing: {
    wording: {
      days: "{date} tarihinde",
      weeks: "{date} haftasında",
      months: "{year} yılının {month} ayında",
      years: "{year} yılında",
    },
    joins: [
      [/tarihinde⟧ (akşam|sabah)(?!\p{L})/u, "$1ı⟧"],
      [/tarihinde⟧ gece(?!\p{L})/u, "gecesi⟧"],
    ],
    // "Sınavdan üç gün önce" is three days before the exam.
    notAfter: "[^ ]+[dt][ae]n|her|yarım",
    notBefore: "için|gibi|kadar|ile|içinde|boyunca|itibar[a-z]+|sonu[a-z]*|başı[a-z]*",
    asIs: "(?:öbür|evvelsi|evvelki) gün|(?:dün|bugün|yarın|hafta|ay|yıl|sene|önce)(?:[dt][ae]|k[iü])",
  },
};
