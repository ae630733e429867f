import { toCardinal } from "n2words/hi-IN";
import type { Grammar } from "../grammar";

export const HINDI: Grammar = {
  language: "hi",
  script: /\p{sc=Devanagari}/u,
  spell: (value) => [toCardinal(value)],
  numbers: { "छः|छ": 6 },
  units: {
    days: "दिन(?:ों)?",
    weeks: "सप्ताह|हफ़्त(?:ा|े|ों)",
    months: "माह|महीन(?:ा|े|ों)",
    years: "(?:वर्ष|साल)(?:ों)?",
    weekends: "सप्ताहांत|वीकेंड",
    ...{ summer: "गर्मियों", winter: "सर्दियों" },
  },
  monthForms: (name) => name.replace(/^अक्[टत]ू/, "अक्[टत]ू").replace("ंब", "(?:ं|म्)ब"),
  last: "(?:पिछल[ाेी]|बीते|गत) {unit}",
  this: "इस {unit}",
  next: "अगल[ाेी] {unit}",
  ago: ["{n} {unit} पहले"],
  lately: ["पिछले {n} {unit}"],
  tail: " (?:(?:के )?महीने में|में|को)",
  sides: { before: "{} से पहले", until: "{} तक", since: "{} से", after: "{} के बाद" },
  ranges: ["{} से {} (?:तक|के बीच)", "{} और {} के बीच"],
  notDates: "आज[ -]कल",
  writing: {
    wording: { days: "{date} को", weeks: "{date} वाले सप्ताह में", months: "{month} {year} में", years: "{year} में" },
    notAfter: "से|के|हर|डेढ़|साढ़े|सवा",
    notBefore: "से|तक|का|की|के|भी|ही|वाल[ाेी]|रात|सुबह|शाम|दोपहर",
    // Each is a day in the past and a day to come: only the verb says which. "पिछला साल" is a subject.
    asIs: "(?<![ऀ-ॿ])(?:कल|परसों)(?![ऀ-ॿ])|पिछला|अगला",
  },
};
