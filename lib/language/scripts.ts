/** Each script but Latin, with its languages. The first is the commonest. */
const SCRIPTS: [RegExp, string[]][] = [
  [/\p{sc=Cyrillic}/u, ["ru", "uk", "bg"]],
  [/\p{sc=Arabic}/u, ["ar", "fa", "ur"]],
  [/\p{sc=Devanagari}/u, ["hi", "mr"]],
  [/\p{sc=Han}/u, ["zh", "ja"]],
  [/\p{sc=Hiragana}|\p{sc=Katakana}/u, ["ja"]],
  [/\p{sc=Hangul}/u, ["ko"]],
  [/\p{sc=Greek}/u, ["el"]],
  [/\p{sc=Hebrew}/u, ["he"]],
  [/\p{sc=Thai}/u, ["th"]],
  [/\p{sc=Bengali}/u, ["bn"]],
  [/\p{sc=Tamil}/u, ["ta"]],
];
export const NOT_LATIN = new Set(SCRIPTS.flatMap(([, languages]) => languages));

/** The languages that are written in a text's script, if that is not Latin. */
export const languagesWriting = (text: string): string[] | undefined =>
  SCRIPTS.find(([script]) => script.test(text))?.[1];
