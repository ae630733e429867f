import { toCardinal } from "n2words/pt-PT";
import type { Grammar } from "../grammar";

export const PORTUGUESE: Grammar = {
  language: "pt",
  spell: (value) => [toCardinal(value)],
  numbers: { uma: 1, duas: 2, quatorze: 14 },
  units: {
    days: "dias?",
    weeks: "semanas?",
    months: "mês|meses",
    years: "anos?",
    weekends: "fim de semana",
    ...{ spring: "primavera", summer: "verão", autumn: "outono", winter: "inverno" },
  },
  last: "{unit} passad[oa]",
  this: "n?es[st][ea] {unit}",
  next: "próxim[oa] {unit}|{unit} que vem",
  ago: ["(?:(?:há|faz) )?{n} {unit} atrás", "(?:há|faz) {n} {unit}"],
  ahead: ["daqui a {n} {unit}"],
  lately: ["últim[oa]s {n} {unit}"],
  lead: "em|n[oa]s?|no (?:dia|mês de|ano de)",
  sides: {
    before: "antes d[eoa] {}",
    until: "até(?: [oa])? {}",
    since: "(?:desde(?: [oa])?|a partir d[eoa]) {}",
    after: "(?:depois d[eoa]|após) {}",
  },
  ranges: ["(?:de|desde) {} (?:a|até) {}", "entre {} e {}"],
  notDates: "hoje em dia|rio de janeiro",
  writing: {
    wording: { days: "em {date}", weeks: "na semana de {date}", months: "em {month} de {year}", years: "em {year}" },
    joins: [[/(?<!\p{L})(desde|até|para) ⟦em /iu, "⟦$1 "]],
    notAfter: "d[eoa]|[oa]|desde|até|para|pra|por|que|como|tod[oa]|cada",
    notBefore: "que|d[eoa]|mesmo",
    // "Moro aqui há três anos" is for three years, and "nesse ano" is that year.
    asIs: "(?:há|faz) (?![^.,]{1,30} atrás)|n?ess[ea] |(?:ano|mês)(?: passado)? (?:foi|é) |hoje (?:eu )?(?:sou|moro|vivo|trabalho) |(?:sou|moro|vivo) hoje",
  },
};
