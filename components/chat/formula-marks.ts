const CODE = "```[\\s\\S]*?(?:```|$)|`[^`\\n]*`|\\$\\$[\\s\\S]*?\\$\\$";
/** As in Pandoc: no space just inside either dollar sign, and no digit after the last. So "$5 now and $10 later" is text. */
const DOLLARS = "(?<![\\\\\\w$])\\$(?![\\s$])([^$\\n]{1,300}?)(?<![\\s\\\\])\\$(?![\\w$])";
const FORMULA = new RegExp(`(${CODE})|\\\\\\[([\\s\\S]{1,2000}?)\\\\\\]|\\\\\\((.{1,500}?)\\\\\\)|${DOLLARS}`, "g");

/** A formula on lines of its own, indented as the line that it starts in, so that a list around it holds together. */
function displayed(tex: string, markdown: string, at: number): string {
  const before = markdown.slice(markdown.lastIndexOf("\n", at) + 1, at);
  const indent = (/^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?/.exec(before)?.[0] ?? "").replace(/[^\s>]/g, " ");
  return ["", "$$", ...tex.trim().split(/\n\s*/), "$$", ""].join(`\n${indent}`);
}

/** Models mark formulas in four ways. This writes them all with `$$`, which is the only one that no price looks like. */
export function withFormulaMarks(markdown: string): string {
  return markdown.replace(
    FORMULA,
    (whole, kept?: string, display?: string, inline?: string, dollars?: string, at = 0) => {
      if (kept) {
        const alone =
          kept.startsWith("$$") &&
          !/^\$\$\s*\n/.test(kept) &&
          /(?:^|\n)[ \t]*$/.test(markdown.slice(Math.max(0, at - 40), at));
        return alone && /^[ \t]*(?:\r?\n|$)/.test(markdown.slice(at + whole.length))
          ? displayed(kept.slice(2, -2), markdown, at)
          : whole;
      }
      if (display) return /[\\=^_]/.test(display) ? displayed(display, markdown, at) : whole;
      if (dollars && /^\d/.test(dollars) && !/[\\=^_]/.test(dollars)) return whole;
      return `$$${(inline ?? dollars ?? "").trim()}$$`;
    },
  );
}
