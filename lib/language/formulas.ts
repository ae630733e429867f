const INLINE_CODE = /(?<!`)(?<ticks>`+)(?!`).*?(?<!`)\k<ticks>(?!`)/;
const DOUBLE = /(?<![\\$])\$\$(?!\$)(?<double>(?:(?!\$\$)[\s\S]){1,4000})\$\$(?!\$)/;
const BRACKETS = /\\\[(?<brackets>[\s\S]{1,4000}?)\\\]/;
const PARENTHESES = /\\\((?<parentheses>.{1,500}?)\\\)/;
/** As in Pandoc: no space just inside either dollar sign, and no digit after the last. So "$5 now and $10 later" is text. */
const SINGLE = /(?<![\\\w$])\$(?![\s$])(?<single>(?:\\.|[^\\$\n]){1,300}?)(?<!\s)\$(?=(?:th|s)\b|[^\w$]|$)/;
const UNPAIRED = /(?<unpaired>(?<!\\)\${2,})/;
const MARKS = new RegExp(
  [INLINE_CODE, DOUBLE, BRACKETS, PARENTHESES, SINGLE, UNPAIRED].map(({ source }) => source).join("|"),
  "g",
);

const LINE_START = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?/;
const isPlainlyTex = (text: string): boolean => /[\\=^_]/.test(text);
const isProse = (text: string): boolean => !isPlainlyTex(text) && /(?:^|\s)[a-z]{2,}(?:[\s,.]|$)/i.test(text);
const literal = (text: string): string => text.replaceAll("$", "\\$");

/** On lines of its own, indented as the line that it starts in, so that a list or a quotation around it holds together. */
function displayed(tex: string, before: string): string {
  const indent = (LINE_START.exec(before)?.[0] ?? "").replace(/[^\s>]/g, " ");
  const lines = tex.split(indent.includes(">") ? /\n[\s>]*/ : /\n\s*/).filter((line) => line.trim());
  return ["", "$$", ...lines.map((line) => line.trim()), "$$", ""].join(`\n${indent}`);
}

const isPrice = ({ single, double }: Record<string, string | undefined>): boolean =>
  /^\d/.test(single ?? "") ? isProse(single ?? "") : double !== undefined && isProse(double);

/** Of a match of `MARKS`. Undefined for code, for prices, and for brackets that are only escaped. */
function texOf(groups: Record<string, string | undefined>): string | undefined {
  const { double, brackets, parentheses, single } = groups;
  const tex = double ?? brackets ?? parentheses ?? single ?? "";
  return isPrice(groups) || !tex.trim() || (brackets && !isPlainlyTex(tex) && !tex.includes("\n")) ? undefined : tex;
}

function marked(prose: string): string {
  let [from, text] = [0, ""];
  for (const { 0: whole, index, groups = {} } of prose.matchAll(MARKS)) {
    const { double, brackets, unpaired } = groups;
    const before = prose.slice(prose.lastIndexOf("\n", index) + 1, index);
    text += prose.slice(from, index);
    from = index + whole.length;
    const alone = !before.trim() && /^[ \t]*(?:\r?\n|$)/.test(prose.slice(from, from + 40));
    const tex = texOf(groups);

    if (unpaired || isPrice(groups)) text += literal(whole);
    else if (!tex) text += whole;
    // A bar would end a table's cell, and a new line the table.
    else if (/^\s*\|/.test(before)) text += `$$ ${tex.trim().replace(/\\?\|/g, "\\vert ")} $$`;
    else if (brackets || (double && (alone || tex.includes("\n")))) text += displayed(tex, before);
    else text += `$$${tex.trim()}${tex.endsWith("$") ? " " : ""}$$`;
  }
  return text + prose.slice(from);
}

/** Says of each line in turn whether it is in a block of code. */
export function codeFinder(): (line: string) => boolean {
  let fence: string | undefined;
  let [inList, mayIndent] = [false, true];
  return (line) => {
    const content = line.replace(LINE_START, "").trim();
    if (fence) {
      if (content.startsWith(fence) && /^(`+|~+)$/.test(content)) fence = undefined;
      return true;
    }
    if (!content) {
      mayIndent = true;
      return false;
    }
    if (mayIndent && !inList && /^( {4}|\t)/.test(line)) return true;
    mayIndent = false;
    inList = /^\s*(?:[-*+]|\d+[.)]) /.test(line) || (inList && /^\s/.test(line));
    fence = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(content)?.[0];
    return fence !== undefined;
  };
}

function outsideCode(markdown: string, change: (prose: string) => string): string {
  const isCode = codeFinder();
  let [done, prose] = ["", ""];
  for (const line of markdown.split(/(?<=\n)/)) {
    if (isCode(line)) [done, prose] = [done + change(prose) + line, ""];
    else prose += line;
  }
  return done + change(prose);
}

/** Models mark formulas in four ways. This writes them all with `$$`, which is the only one that no price looks like. */
export const withFormulaMarks = (markdown: string): string => outsideCode(markdown, marked);

export const FORMULA_MASK = "\ufffc";

/** The text at its own length, with each formula's characters masked. */
export const withFormulasMasked = (markdown: string): string =>
  outsideCode(markdown, (prose) =>
    prose.replace(MARKS, (whole, ...rest) => (texOf(rest.at(-1)) ? FORMULA_MASK.repeat(whole.length) : whole)),
  );
