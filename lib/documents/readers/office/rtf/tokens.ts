/** RTF's whole syntax. Text is still bytes, one to a character, since its code page depends on the font. */
export type Token =
  | { type: "open" | "close" }
  | { type: "word"; word: string; value: number | undefined }
  | { type: "bytes"; bytes: string };

export function* tokensOf(source: string): Generator<Token> {
  const syntax = /\\([a-zA-Z]+)(-?\d+)? ?|\\'([\da-fA-F]{2})|\\([\s\S])|([{}])|([^\\{}]+)/y;
  for (let match = syntax.exec(source); match; match = syntax.exec(source)) {
    const [, word, digits, hex, symbol, brace, text] = match;
    if (word === "bin") syntax.lastIndex += Math.max(0, Number(digits ?? 0));
    else if (word) yield { type: "word", word, value: digits === undefined ? undefined : Number(digits) };
    else if (brace) yield { type: brace === "{" ? "open" : "close" };
    else if (hex) yield { type: "bytes", bytes: String.fromCharCode(Number.parseInt(hex, 16)) };
    else if (symbol && "\\{}".includes(symbol)) yield { type: "bytes", bytes: symbol };
    else if (symbol) yield { type: "word", word: "\r\n".includes(symbol) ? "par" : symbol, value: undefined };
    else if (text && /[^\r\n]/.test(text)) yield { type: "bytes", bytes: text };
  }
}
