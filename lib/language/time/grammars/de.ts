import { toCardinal } from "n2words/de-DE";
import type { Grammar } from "../grammar";

export const GERMAN: Grammar = {
  language: "de",
  locales: ["de-AT"],
  spell: (value) => [toCardinal(value)],
  numbers: { "eine[mr]": 1 },
  units: {
    days: "tag(?:en?)?",
    weeks: "wochen?",
    months: "monat(?:s|en?)?",
    years: "jahr(?:e[ns]?)?",
    weekends: "wochenende",
    ...{ spring: "frühling|frühjahr", summer: "sommer", autumn: "herbst", winter: "winter" },
  },
  monthForms: (name) => name.replace("ä", "(?:ä|ae)"),
  last: "(?:letzte|vergangene|vorige)[nmrs]? {unit}",
  this: "diese[nmrs]? {unit}",
  next: "(?:nächste|kommende)[nmrs]? {unit}",
  ago: ["vor {n} {unit}"],
  lately: ["(?:letzten|vergangenen) {n} {unit}"],
  lead: "im jahre?|im|am|in de[rn]",
  sides: {
    before: "vor(?: de[mr])? {}",
    until: "bis(?: zu[mr]?)? {}",
    since: "(?:seit|ab)(?: de[mr])? {}",
    after: "nach(?: de[mr])? {}",
  },
  ranges: ["(?:vo[nm] )?{} bis(?: zum)? {}", "zwischen(?: dem)? {} und(?: dem)? {}"],
  notDates:
    "(?<=(?:^| )(?:jede[nm]|guten?|am|zum|de[nmr]|eine?[nm]?|diese[nm]|nächsten|frühen|schönen|heute|(?:vor)?gestern|[a-z]+tag|mittwoch) )morgen",
  writing: {
    wording: {
      days: "am {date}",
      weeks: "in der Woche vom {date}",
      months: "im {month} {year}",
      years: "im Jahr {year}",
    },
    joins: [
      [/\b(seit|ab) ⟦am /i, "⟦$1 dem "],
      [/\b(bis) ⟦am /i, "⟦$1 zum "],
      ...["abend", "morgen", "mittag", "vormittag", "nachmittag"].map((part): [RegExp, string] => [
        new RegExp(`⟧ ${part}\\b`, "i"),
        ` ${part}s⟧`,
      ]),
    ],
    notAfter:
      "vo[nmr]|seit|ab|bis|für|auf|nach|zu[mr]?|als|wie|diese[ns]? (?:und|oder)|in|über|d(?:as|ie|e[nmrs])|(?:mein|sein|ihr|unser|jed)e?[nmrs]?",
    notBefore:
      "nacht|noch|des|der|(?:mein|sein|ihr|unser|jed)e[rs]|im monat|vor|in [^ ]+ (?:woche|tage|monat|jahr)e?n?",
    asIs: "(?:woche|monat|jahr) (?:war|ist|wird) (?!ich|er |sie |es |wir |mein|unser)|früher .{0,80}heute|heute (?:lebe|wohne|arbeite) |(?:lebe|wohne|arbeite) heute",
  },
};
