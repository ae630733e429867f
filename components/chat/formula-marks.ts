const CODE = "```[\\s\\S]*?(?:```|$)|`[^`\\n]*`|\\$\\$[\\s\\S]*?\\$\\$";
/** As in Pandoc: no space just inside either dollar sign, and no digit after the last. So "$5 now and $10 later" is text. */
const DOLLARS = "(?<![\\\\\\w$])\\$(?![\\s$])([^$\\n]{1,300}?)(?<![\\s\\\\])\\$(?![\\w$])";
const FORMULA = new RegExp(`(${CODE})|\\\\\\[([\\s\\S]{1,2000}?)\\\\\\]|\\\\\\((.{1,500}?)\\\\\\)|${DOLLARS}`, "g");

/** Models mark formulas in four ways. This writes them all with `$$`, which is the only one that no price looks like. */
export function withFormulaMarks(markdown: string): string {
  return markdown.replace(FORMULA, (whole, kept?: string, display?: string, inline?: string, dollars?: string) => {
    if (kept) return whole;
    if (display) return /[\\=^_]/.test(display) ? `\n$$\n${display.trim()}\n$$\n` : whole;
    if (dollars && /^\d/.test(dollars) && !/[\\=^_]/.test(dollars)) return whole;
    return `$$${(inline ?? dollars ?? "").trim()}$$`;
  });
}
