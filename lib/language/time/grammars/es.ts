import { toCardinal } from "n2words/es-ES";
import type { Grammar } from "../grammar";

export const SPANISH: Grammar = {
  language: "es",
  spell: (value) => [toCardinal(value)],
  numbers: { "una?": 1 },
  days: { "antier|antes de ayer": -2, anoche: -1 },
  units: {
    days: "días?",
    weeks: "semanas?",
    months: "mes(?:es)?",
    years: "años?",
    weekends: "fin de semana",
    ...{ spring: "primavera", summer: "verano", autumn: "otoño", winter: "invierno" },
  },
  last: "{unit} pasad[oa]|pasad[oa] {unit}",
  this: "est[ea] {unit}",
  next: "próxim[oa] {unit}|{unit} (?:que viene|próxim[oa])",
  ago: ["hace {n} {unit}"],
  ahead: ["dentro de {n} {unit}"],
  lately: ["últim[oa]s {n} {unit}"],
  lead: "(?:en|durante)(?: el año| el mes de| el| l[ao]s?)?|el|la",
  sides: { before: "antes del? {}", until: "hasta {}", since: "(?:desde|a partir del?) {}", after: "después del? {}" },
  ranges: ["(?:del?|desde) {} (?:al?|hasta) {}", "entre {} y {}"],
  notDates: "(?<=(?:^| )(?:la|esta|esa|aquella|cada|una|media|buena|otra|misma) )mañana|hoy (?:en día|día|por hoy)",
  writing: {
    wording: { days: "el {date}", weeks: "la semana del {date}", months: "en {month} de {year}", years: "en {year}" },
    joins: [[/\b(desde|hasta|para) ⟦(?:en )?/i, "⟦$1 "]],
    notAfter: "del?|al?|por|que|como|tod[oa]|cada|mi|su|un",
    notBefore: "que|del?|mismo|(?:y )?(?:noche|tarde)",
    asIs: "anoche|(?:año|mes)(?: pasado)? (?:fue|es|ha sido)|hoy (?:soy|vivo|trabajo) |(?:soy|vivo) hoy",
  },
};
