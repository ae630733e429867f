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
  [new RegExp(`(${NUMBER}) ?% (?:of|on) `, "gi"), "($1 / 100) * "],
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
const WORDS: [RegExp, string][] = [
  [/^\D*?\b(?:what(?:'s| is)|how much is|calculate|calc|compute|solve|work out|convert)\b:?/, ""],
  [/(?:,? please)?[\s?=.]*$/, ""],
  [/\bto the power(?: of)?\b/g, "^"],
  [/\bthe\b/g, ""],
  [/ ?\bper ?cent\b/g, "%"],
  [/\b(?:an? )?(\d+ ?%) (?:tip|discount) (?:on|of)\b/g, "$1 of"],
  [new RegExp(`\\bsplit (${AMOUNT}) (?:between |by |among )?(\\d+)(?: people| ppl| ways)?`), "$1 / $2"],
  [/\b(?:split|divided) (?:between |by |among )?(\d+)(?: people| ppl| ways)\b/, "/ $1"],
  [new RegExp(`\\b(?:square root|sqrt)(?: of)? (${AMOUNT})`, "g"), "sqrt($1)"],
  [/\bplus\b/g, "+"],
  [/\bminus\b/g, "-"],
  [/\b(?:times|multiplied by)\b/g, "*"],
  [/\b(?:divided by|split between|split by)\b/g, "/"],
  [/ squared\b/g, "^2"],
  [/ cubed\b/g, "^3"],
  [/(?<=[a-z]) (?:in|into) (?=°?[a-z]+$)/, " to "],
  [/(?<=\d ?|to )°?([cf])\b/g, "°$1"],
];

/** The sum in a message such as "what's 17% of 2,340?". Only the calculator can tell whether it is a valid one. */
export function expressionIn(message: string): string {
  return WORDS.reduce((text, [pattern, sign]) => text.replace(pattern, sign), message.toLowerCase())
    .replace(/\s+/g, " ")
    .trim();
}
