import { toCardinal } from "n2words/fr-FR";
import type { Grammar } from "../grammar";

export const FRENCH: Grammar = {
  language: "fr",
  spell: (value) => [toCardinal(value)],
  numbers: { une: 1 },
  days: { "avant hier": -2, "après demain": 2 },
  units: {
    days: "jours?",
    weeks: "semaines?",
    months: "mois",
    years: "années?|ans|(?<=un |1 |l')an",
    weekends: "week-?end",
    ...{ spring: "printemps", summer: "(?<=l'|cet )été", autumn: "automne", winter: "hiver" },
  },
  last: "(?:l')?{unit} (?:derni(?:er|ère)|passée?)",
  this: "ce(?:t|tte)? {unit}(?:-ci)?",
  next: "(?:l')?{unit} prochaine?",
  ago: ["il y a {n} {unit}"],
  ahead: ["dans {n} {unit}"],
  lately: ["{n} derni(?:ers|ères) {unit}"],
  lead: "au mois de|en|les?|la|ces",
  sides: { before: "avant {}", until: "jusqu'(?:à |au )?{}", since: "(?:depuis|à partir d[eu]) {}", after: "après {}" },
  ranges: ["d[eu] {} (?:à|au) {}", "entre {} et {}"],
  notDates: "(?:année|mois|semaine|jour)-là",
  borrowed: "hier",
  writing: {
    wording: { days: "le {date}", weeks: "la semaine du {date}", months: "en {month} {year}", years: "en {year}" },
    joins: [
      [/(⟦(?:le|la semaine du) 1) /, "$1er "],
      [/\b(depuis|pour|avant) ⟦(?:en )?/i, "⟦$1 "],
      [/⟧ (soir|matin)\b/, " au $1⟧"],
    ],
    notAfter: "d[eu]s?|dès|à|au|que|comme|toute?|chaque|m(?:on|a)",
    notBefore: "que?|d[eu]s?|par|dans (?:une?|l[ae])|même|encore",
    asIs: "(?:année|an|mois)(?: derni(?:er|ère))? (?:a été|était|est|fut)|aujourd'hui,? (?:je vis|j'habite|je travaille) |(?:vis|habite) aujourd'hui",
  },
};
