import type { Root } from "mdast";

/** Lets each block find its own direction. Only the outer ones: a block takes none from a child that has its own. */
export function remarkDirection(): (tree: Root) => void {
  return ({ children }) => {
    for (const block of children)
      if (["paragraph", "heading", "list", "blockquote"].includes(block.type))
        block.data = { ...block.data, hProperties: { dir: "auto" } };
  };
}
