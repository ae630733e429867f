import remarkParse from "remark-parse";
import { unified } from "unified";
import { expect, it } from "vitest";
import { remarkSyntax } from "@/components/chat/remark-syntax";
import { withFormulaMarks } from "@/lib/language/formulas";

const parser = unified().use(remarkParse).use(remarkSyntax);
const WRAPS = {
  inlineMath: "‹›",
  math: "«»",
  code: "⟦⟧",
  inlineCode: "⟦⟧",
  listItem: "()",
  tableCell: "||",
  blockquote: "“”",
};

/** What a reader sees, with formulas, code and containers in marks of their own. */
function seen({ type, value, children }) {
  const [open = "", close = ""] = WRAPS[type] ?? "";
  return open + (value?.trim() ?? children.map(seen).join(" ")) + close;
}

it.each([
  ["$5 now and $10 later", "$5 now and $10 later"],
  ["from $5-$10, or US$3, or $4, not 6$", "from $5-$10, or US$3, or $4, not 6$"],
  ["rated $$ or $$$, the other is $$", "rated $$ or $$$, the other is $$"],
  ["$HOME/$USER", "$HOME/$USER"],
  ["so $x^2$ and \\( y \\) and $$c$$", "so ‹x^2› and ‹y› and ‹c›"],
  ["$2x + 3$, $11$, the $n$th", "‹2x + 3› , ‹11› , the ‹n› th"],
  ["$\\$5 \\times 3 = 15\\$$", "‹\\$5 \\times 3 = 15\\$›"],
  ["\\[a = b\\]", "«a = b»"],
  ["\\[\nf(x) + g(x)\n\\]", "«f(x) + g(x)»"],
  ["so\n$$a = b$$\nand", "so «a = b» and"],
  ["$$\\begin{x}\na\n\\end{x}$$. Next", "«\\begin{x}\na\n\\end{x}» . Next"],
  ["Result: $$\nx = 1 $$\n\nNext", "Result: «x = 1» Next"],
  ["1. so \\[a = b\\]\n2. next", "(so «a = b») (next)"],
  ["1. so\n\n    $x$", "(so ‹x›)"],
  ["> $$\n> a = b\n> $$", "“«a = b»”"],
  ["| $P(A|B)$ | \\[E = m\\] |\n|-|-|\n| $5 | $6 |", "|‹P(A\\vert B)›| |‹E = m›| |$5| |$6|"],
  ["`$a$` and \\[12\\]", "⟦$a$⟧ and [12]"],
  ["~~~\n\\(a\\)\n~~~\n\n    \\(b\\)\n\n````\n```\n\\(c\\)\n````\n$d$", "⟦\\(a\\)⟧ ⟦\\(b\\)⟧ ⟦```\n\\(c\\)⟧ ‹d›"],
  ["Type ``` to begin. $x$", "Type ``` to begin. ‹x›"],
  ["Half of $$\nx", "Half of $$\nx"],
])("C7: reads the formulas in %j", (markdown, shown) => {
  expect(seen(parser.parse(withFormulaMarks(markdown)))).toBe(shown);
});
