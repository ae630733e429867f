import type { PhrasingContent, Root } from "mdast";
import { findAndReplace } from "mdast-util-find-and-replace";
import type { VFile } from "vfile";

/** Turns each [n] or [?n] in running text into a `<cite>` that holds n, and any space before it. A bracket that the text escaped is a quote's own, and stays. */
export function remarkCitations(): (tree: Root, file: VFile) => void {
  return (tree, file) => {
    const markdown = String(file);
    const replace = (
      whole: string,
      number: string,
      { stack }: { stack: { position?: Root["position"] }[] },
    ): PhrasingContent | false => {
      const { start, end } = stack.at(-1)?.position ?? {};
      if (!markdown.slice(start?.offset, end?.offset).includes(whole)) return false;
      return {
        type: "emphasis",
        data: { hName: "cite" },
        children: [{ type: "text", value: whole.startsWith(" ") ? ` ${number}` : number }],
      };
    };
    findAndReplace(tree, [/ ?\[(\??\d{1,3})\]/g, replace], { ignore: ["link", "linkReference"] });
  };
}
