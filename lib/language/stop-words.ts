import * as lists from "stopword";
import { fold } from "./words";

const ENGLISH =
  `a about after again all also am an and any are as at be because been before being both but by can could d did do does
  doing during each for from had has have having he her here hers him his how i if in into is it its just ll m many me much
  my of on or our ours please re s she should so some such t tell than that the their theirs them then there these they this
  those through to too us ve very was we were what when where which while who whom whose why will with would you your yours`.split(
    /\s+/,
  );

const LISTS: Record<string, string[]> = {
  en: ENGLISH,
  ar: lists.ara,
  bg: lists.bul,
  bn: lists.ben,
  ca: lists.cat,
  cs: lists.ces,
  da: lists.dan,
  de: lists.deu,
  el: lists.ell,
  es: lists.spa,
  fa: lists.fas,
  fi: lists.fin,
  fr: lists.fra,
  he: lists.heb,
  hi: lists.hin,
  hr: lists.hrv,
  hu: lists.hun,
  it: lists.ita,
  ja: lists.jpn,
  ko: lists.kor,
  mr: lists.mar,
  ms: lists.msa,
  nl: lists.nld,
  no: lists.nob,
  pl: lists.pol,
  pt: lists.por,
  ro: lists.ron,
  ru: lists.rus,
  sk: lists.slk,
  sv: lists.swe,
  th: lists.tha,
  tr: lists.tur,
  uk: lists.ukr,
  ur: lists.urd,
  zh: lists.zho,
};

const folded = new Map<string, Set<string>>();

/** Whether a folded word is too common in a language to say what a text is about. */
export function isStopWord(word: string, language: string): boolean {
  const words = folded.get(language) ?? new Set(LISTS[language]?.map(fold));
  folded.set(language, words);
  return words.has(word);
}
