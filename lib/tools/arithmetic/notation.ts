/** From arithmetic as people write it to the library's notation. */

const NUMBER = "\\d+(?:\\.\\d+)?";
const SIGNS: [RegExp, string][] = [
  [/[$€£¥₹]/g, ""],
  [/[−–]/g, "-"],
  [/[×·]|(?<=[\d)%]\s?)(?<!(?<![\d.])0)x(?=\s?[\d(])/g, "*"],
  [/÷/g, "/"],
  [/\*\*/g, "^"],
  [/²/g, "^2"],
  [/³/g, "^3"],
  [/π/g, "pi"],
  [new RegExp(`√\\s?(${NUMBER})`, "g"), "sqrt($1)"],
  [/√/g, "sqrt"],
  [/\bln\(/g, "log("],
  [/°\s?c\b/gi, " degC"],
  [/°\s?f\b/gi, " degF"],
  [/°/g, " deg"],
  [new RegExp(`(${NUMBER}) ?% off(?: of)? (${NUMBER})`, "gi"), "($2 - $1%)"],
  [new RegExp(`(${NUMBER}) ?% (?:of|on) `, "gi"), "($1 / 100) "], // binds tighter than a division
  // The library reads "15% + 5" as a remainder. Its sign for transposing binds as a percent sign does, and stands in for it.
  [/'/g, "’"],
  [/%(?! ?[\d.(]| ?(?!(?:to|in|mod)\b)[a-z])/gi, "'"],
];

/** In a function's brackets a comma parts arguments. Elsewhere it can only group thousands. */
function withoutThousands(text: string): string {
  const open: boolean[] = [];
  return text.replace(/[a-z]\w*\(|[([\])]|(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])/gi, (token) => {
    if (/^\d/.test(token)) return open.at(-1) ? token : token.replaceAll(",", "");
    if (/[)\]]/.test(token)) open.pop();
    else open.push(token !== "(" && !/^(sqrt|cbrt|abs)\($/.test(token));
    return token;
  });
}

export function toNotation(expression: string): string {
  return SIGNS.reduce((text, [pattern, sign]) => text.replace(pattern, sign), withoutThousands(expression));
}

const AMOUNT = "[$€£]?\\d[\\d,]*(?:\\.\\d+)?";
/** Units whose capitals matter. */
const CASED = /^(?:[kMGTP]i?[Bb]|[kMG]?(?:Wh?|Hz|J|Pa)|[KNV]|mA)$/;
const DATE_OR_PHONE = /^(?:\d+([-/])\d+\1\d+|0\d+[-/][\d-]+|(?:\+|\(\d{3}\))[\d ()-]{7,})$/;
const WORDS: [RegExp, string][] = [
  [/^\D*?\b(?:what(?:['’]?s| is)|how much is|calculate|calc|compute|solve|work out|convert)\b:?/, ""],
  [/[?.,]? (?:use|using|with) (?:the |a |your )?calculator.*/, ""],
  [/(?: for me)?(?:,? please)?[\s?=.!]*$/, ""],
  [/\bto the power(?: of)?\b/g, "^"],
  [/\bthe\b/g, ""],
  [/ ?\bper ?cent\b/g, "%"],
  [/\b(?:an? )?(\d+ ?%) (?:tip|discount) (?:on|of)\b/g, "$1 of"],
  [/\b(?:an? )?(\d[\d.]* ?%) (?:tip|discount|tax|vat)\b/g, "$1"],
  [new RegExp(`\\bsplit (${AMOUNT}) (?:between |by |among )?(\\d+)(?: people| ppl| ways)?`), "$1 / $2"],
  [/\b(?:split|divided) (?:between |by |among )?(\d+)(?: people| ppl| ways)\b/, "/ $1"],
  [new RegExp(`\\b(?:square root|sqrt)(?: of)? (${AMOUNT})`, "g"), "sqrt($1)"],
  [/\bplus\b/g, "+"],
  [/\bminus\b/g, "-"],
  [/\b(?:times|multiplied by)\b/g, "*"],
  [/\b(?:divided by|split between|split by)\b/g, "/"],
  [/ squared\b/g, "^2"],
  [/ cubed\b/g, "^3"],
  [/(?<=[a-z]) (?:in|into) (?=°?[a-z]+$)/i, " to "],
  ...["kB", "MB", "GB", "TB", "kWh", "kW"].map((unit): [RegExp, string] => [
    new RegExp(`(?<![a-zA-Z])${unit.toLowerCase()}\\b`, "g"),
    unit,
  ]),
  [/(?<=\d ?|to )°?([cf])\b/g, "°$1"],
];

/** The sum in a message such as "what's 17% of 2,340?". Only the calculator can tell whether it is a valid one. */
export function expressionIn(message: string): string {
  const lower = message.replace(/[a-z]+/gi, (word) => (CASED.test(word) ? word : word.toLowerCase()));
  const expression = WORDS.reduce((text, [pattern, sign]) => text.replace(pattern, sign), lower)
    .replace(/\s+/g, " ")
    .trim();
  return DATE_OR_PHONE.test(expression) ? "" : expression;
}

/** The message is a sum of numbers, and nothing else. */
export function isSum(message: string): boolean {
  return message.length <= 300 && /^(?=.*\d[ %)]*[-+*/×÷^])[-\d .,()+*/×÷^%$€£]+$/.test(expressionIn(message));
}
