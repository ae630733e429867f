/** The numbers of lists and notes, in the systems that Word names. */

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
/** After its last letter, an alphabet begins again with each letter doubled. */
const ALPHABETS: Record<string, string> = {
  lowerLetter: "abcdefghijklmnopqrstuvwxyz",
  russianLower: "абвгдежзиклмнопрстуфхцчшщыэюя",
  arabicAlpha: "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
  arabicAbjad: "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
  hebrew2: "אבגדהוזחטיכלמנסעפצקרשת",
  ganada: "가나다라마바사아자차카타파하",
  aiueoFullWidth: "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
  ideographTraditional: "甲乙丙丁戊己庚辛壬癸",
  decimalEnclosedCircle: "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
  chicago: "*†‡§",
};
const CAPITALS: Record<string, string> = {
  upperLetter: "lowerLetter",
  upperRoman: "lowerRoman",
  russianUpper: "russianLower",
};
const ORDINALS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };
const ordinalRules = new Intl.PluralRules("en", { type: "ordinal" });

export function roman(number: number): string {
  const [letters, worth] = ROMAN.find(([, each]) => each <= number) ?? [];
  return worth ? letters + roman(number - worth) : "";
}

function han(number: number): string {
  const digit = (value: number): string => (value ? "一二三四五六七八九".charAt(value - 1) : "");
  const place = (unit: number): number => Math.floor(number / unit) % 10;
  if (number < 20) return (number < 10 ? "" : "十") + digit(place(1));
  const hundreds = number < 100 ? "" : `${digit(place(100))}百`;
  return hundreds + (place(10) ? `${digit(place(10))}十` : place(1) ? "零" : "") + digit(place(1));
}

/** In a system that is not known here, such as numbers in words, it is written in digits. */
export function numeral(number: number, system = "decimal"): string {
  if (system === "none") return "";
  if (system === "decimalZero") return String(number).padStart(2, "0");
  if (system === "ordinal") return `${number}${ORDINALS[ordinalRules.select(number)] ?? "th"}`;
  if (number < 1 || number > 3_999) return String(number);
  if (CAPITALS[system]) return numeral(number, CAPITALS[system]).toUpperCase();
  if (system === "lowerRoman") return roman(number);
  if (/^(chinese|japanese|taiwanese)Counting/.test(system) && number < 1_000) return han(number);
  const letters = ALPHABETS[system];
  if (!letters) return String(number);
  return letters.charAt((number - 1) % letters.length).repeat(Math.ceil(number / letters.length));
}

/** Most bullets are a letter of a font of signs, which says nothing as text. A box or a tick does. */
export const bulletOf = (sign: string): string => (/^[☐☑☒✓✔✗✘]$/.test(sign) ? sign : "•");
