import type { Root } from "mdast";
import { visit } from "unist-util-visit";

/** All HTML is shown as text but `<br>`, which is how models break a line in a table's cell. */
export function remarkBr(): (tree: Root) => void {
  return (tree) =>
    visit(tree, "html", ({ value }, index, parent) => {
      if (parent && index !== undefined && /^<br\s*\/?>$/i.test(value)) parent.children[index] = { type: "break" };
    });
}
