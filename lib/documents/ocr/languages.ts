/** Tesseract's names for the languages that `eld` can tell apart, in the scripts that Tesseract can. */

/** By ISO 639-1 code. A script's first language is the one that a page in it is first read as. */
const BY_SCRIPT: Record<string, Record<string, string>> = {
  // biome-ignore format: a table
  Latin: {
    en: "eng", az: "aze", ca: "cat", cs: "ces", da: "dan", de: "deu", es: "spa", et: "est", eu: "eus", fi: "fin",
    fr: "fra", hr: "hrv", hu: "hun", is: "isl", it: "ita", lt: "lit", lv: "lav", ms: "msa", nl: "nld", no: "nor",
    pl: "pol", pt: "por", ro: "ron", sk: "slk", sl: "slv", sq: "sqi", sv: "swe", tl: "tgl", tr: "tur", vi: "vie",
  },
  Cyrillic: { ru: "rus", be: "bel", bg: "bul", sr: "srp", uk: "ukr" },
  Arabic: { ar: "ara", fa: "fas", ur: "urd" },
  Devanagari: { hi: "hin", mr: "mar" },
  Han: { "zh-Hans": "chi_sim", "zh-Hant": "chi_tra", ja: "jpn" },
  Hangul: { ko: "kor" },
  Greek: { el: "ell" },
  Hebrew: { he: "heb" },
  Thai: { th: "tha" },
  Bengali: { bn: "ben" },
  Kannada: { kn: "kan" },
  Malayalam: { ml: "mal" },
  Tamil: { ta: "tam" },
  Telugu: { te: "tel" },
};

export interface OcrLanguage {
  /** Tesseract's name for its data. */
  code: string;
  tag: string;
  /** As Unicode names it. */
  script: string;
}

export const LANGUAGES: OcrLanguage[] = Object.entries(BY_SCRIPT).flatMap(([script, codes]) =>
  Object.entries(codes).map(([tag, code]) => ({ code, tag, script })),
);

export const ENGLISH = LANGUAGES[0] as OcrLanguage;
export const KOREAN = LANGUAGES.find(({ tag }) => tag === "ko") as OcrLanguage;

/**
 * The data to read a language with, in order of preference. Pages in any script have names and addresses in Latin letters,
 * so English goes beside data that lacks those, and beside any if whole lines are English.
 * It goes first for Devanagari, whose data misreads Western digits.
 */
export function codesFor({ code, script }: OcrLanguage, hasEnglishLines: boolean): string[] {
  if (script === "Latin" || (["Han", "Hangul"].includes(script) && !hasEnglishLines)) return [code];
  return script === "Devanagari" ? [ENGLISH.code, code] : [code, ENGLISH.code];
}

export const nameOf = ({ tag }: OcrLanguage): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(tag) ?? tag;

/** The languages to try for a script as Tesseract names it. It mixes up Chinese, Japanese and Korean, and each has its own data. */
export function languagesFor(script: string): OcrLanguage[] {
  const tagged = (...tags: string[]): OcrLanguage[] =>
    tags.flatMap((tag) => LANGUAGES.filter((each) => each.tag === tag));
  if (script === "Han") return tagged("zh-Hans", "zh-Hant", "ja");
  if (["Japanese", "Hiragana", "Katakana"].includes(script)) return tagged("ja", "zh-Hans", "zh-Hant");
  if (["Korean", "Hangul"].includes(script)) return tagged("ko", "zh-Hans");
  return LANGUAGES.filter((each) => each.script === script).slice(0, 1);
}
