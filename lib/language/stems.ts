import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as danish } from "@orama/stemmers/danish";
import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as finnish } from "@orama/stemmers/finnish";
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as greek } from "@orama/stemmers/greek";
import { stemmer as hungarian } from "@orama/stemmers/hungarian";
import { stemmer as hindi } from "@orama/stemmers/indian";
import { stemmer as italian } from "@orama/stemmers/italian";
import { stemmer as norwegian } from "@orama/stemmers/norwegian";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as romanian } from "@orama/stemmers/romanian";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { stemmer as swedish } from "@orama/stemmers/swedish";
import { stemmer as tamil } from "@orama/stemmers/tamil";
import { stemmer as turkish } from "@orama/stemmers/turkish";
import { stemmer as ukrainian } from "@orama/stemmers/ukrainian";
import { stemmer as english } from "stemmer";
import { languagesWriting, NOT_LATIN } from "./scripts";
import { isStopWord } from "./stop-words";

const STEMMERS: Record<string, (word: string) => string> = {
  // The stemmer knows "and" or "the" in front of a word, and not both.
  ar: (word) => arabic(word.replace(/^و(?=ال...)/, "")),
  en: english,
  da: danish,
  de: german,
  el: greek,
  es: spanish,
  fi: finnish,
  fr: french,
  hi: hindi,
  hu: hungarian,
  it: italian,
  nl: dutch,
  no: norwegian,
  pt: portuguese,
  ro: romanian,
  ru: russian,
  sv: swedish,
  ta: tamil,
  tr: turkish,
  uk: ukrainian,
};

/** A word in Latin letters, in a Russian or a Chinese text, is taken for English. */
function languageOfWord(word: string, around: string): string {
  const languages = word.charCodeAt(0) < 0x250 ? undefined : languagesWriting(word);
  if (languages) return languages.includes(around) ? around : (languages[0] ?? around);
  return NOT_LATIN.has(around) ? "en" : around;
}

/** The stem of a folded word of a text in some language. A stop word of that language, or of English, has none. */
export function stemOf(word: string, around: string): string | undefined {
  const language = languageOfWord(word, around);
  const isCommon = (language === around || language === "en") && isStopWord(word, language);
  return isCommon ? undefined : STEMMERS[language]?.(word) || word;
}
