import { gfmFromMarkdown } from "mdast-util-gfm";
import { mathFromMarkdown } from "mdast-util-math";
import { gfm } from "micromark-extension-gfm";
import { math } from "micromark-extension-math";
import type { Processor } from "unified";

/** GitHub's Markdown, and formulas. remark-gfm and remark-math would also bring the code that writes Markdown to the page. */
export function remarkSyntax(this: Processor): void {
  const data = this.data();
  data.micromarkExtensions = [
    ...(data.micromarkExtensions ?? []),
    gfm({ singleTilde: false }), // "~5 to ~10" is not struck through
    math({ singleDollarTextMath: false }),
  ];
  data.fromMarkdownExtensions = [...(data.fromMarkdownExtensions ?? []), gfmFromMarkdown(), mathFromMarkdown()];
}
