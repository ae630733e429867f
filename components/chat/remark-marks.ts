import type { Nodes, PhrasingContent, Root } from "mdast";
import { applyEdits, type Citation, type Edit } from "@/lib/turn/evidence/citations";
import { type CheckedSentence, isMarked } from "@/lib/turn/verify/verdicts";

/** Citations and marks are found by their places in the stored text. They pass through the Markdown parser as tokens, which are punctuation to it. */

const TOKEN = / ?⟦(cite|mark) (\d+(?: \d+)?)⟧|⟦(open)⟧/g;

/** For a text that is shown as it is. */
export const withoutTokens = (text: string): string =>
  text.replace(TOKEN, (_, kind, numbers = "") => (kind === "cite" ? ` [${numbers.split(" ")[0]}]` : ""));

/** For the stretch of a text from `from` to `to`. A citation's token has its source's number, and its sentence's index if that was checked. */
export function withTokens(
  text: string,
  [from, to]: [number, number],
  citations: Citation[],
  sentences: CheckedSentence[] = [],
): string {
  // A space keeps a token out of a web address, and would keep emphasis from opening.
  const gap = (at: number): string => (/[^\s*_~]/.test(text[at - 1] ?? "") ? " " : "");
  const cites = citations.map(({ start, end, numbers }): Edit => {
    const sentence = sentences.findIndex((each) => each.start <= start && end <= each.end);
    return {
      start,
      end,
      text: gap(start) + numbers.map((n) => `⟦cite ${n}${sentence < 0 ? "" : ` ${sentence}`}⟧`).join(""),
    };
  });
  const marks = sentences.flatMap((sentence, index): Edit[] => {
    const { start, end } = sentence;
    if (!isMarked(sentence) || end <= from || end > to) return [];
    // Marks that were stored without verdicts may begin at a list's marker.
    const opening = Math.max(
      from,
      start + (/^\s*(?:(?:[-*+>|]|#+|\d+[.)])\s+)*/.exec(text.slice(start, end))?.[0].length ?? 0),
    );
    return [
      { start: opening, end: opening, text: "⟦open⟧" },
      { start: end, end, text: `${gap(end)}⟦mark ${index}⟧` },
    ];
  });
  const within = [...marks, ...cites].filter(({ start, end }) => start >= from && end <= to);
  return applyEdits(
    text.slice(from, to),
    within.map((edit) => ({ ...edit, start: edit.start - from, end: edit.end - from })),
  );
}

const element = (hName: string, value: string): PhrasingContent => ({
  type: "emphasis",
  data: { hName },
  children: [{ type: "text", value }],
});

/** Turns the tokens into `<cite>` and `<mark>` elements that hold their numbers, and underlines what is marked. */
export function remarkMarks(): (tree: Root) => void {
  return (tree) => {
    let isOpen = false;
    const words = (value: string): PhrasingContent[] =>
      !value ? [] : [isOpen ? element("u", value) : { type: "text", value }];
    const split = (value: string): PhrasingContent[] => {
      const parts: PhrasingContent[] = [];
      let from = 0;
      for (const { 0: token, 1: kind, 2: numbers = "", index } of value.matchAll(TOKEN)) {
        parts.push(...words(value.slice(from, index)));
        if (kind) parts.push(element(kind, numbers));
        if (kind !== "cite") isOpen = !kind;
        from = index + token.length;
      }
      return [...parts, ...words(value.slice(from))];
    };
    const visit = (node: Nodes): Nodes[] => {
      if (node.type === "text") return split(node.value);
      if ("children" in node) Object.assign(node, { children: node.children.flatMap(visit) });
      else if ("value" in node) node.value = node.value.replace(TOKEN, "");
      return [node];
    };
    visit(tree);
  };
}
