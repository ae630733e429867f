import type { ReactNode } from "react";
import type { PlacedBlock } from "@/lib/documents/blocks";
import type { Range } from "@/lib/documents/highlights";
import { BlockText } from "./block-text";

interface Props {
  /** The part's. */
  text: string;
  blocks: PlacedBlock[];
  cited: Range[];
}

const HEADINGS = ["text-[1.5em]", "text-[1.25em]", "text-[1.1em]"];
const LOOKS: Record<Exclude<PlacedBlock["kind"], "heading" | "row">, string> = {
  paragraph: "my-[0.7em]",
  item: "my-[0.25em] -indent-[1em]",
  code: "my-[0.7em] rounded bg-shelf p-3 font-mono text-[0.8em] leading-normal",
  quote: "my-[0.7em] border-s-2 ps-4 text-muted",
  note: "my-[0.5em] text-[0.875em] leading-normal text-muted",
  comment: "my-[0.5em] rounded bg-shelf px-3 py-2 font-sans text-[0.8em] leading-normal",
  field: "font-sans text-[0.875em] leading-normal",
};

/** The range of each of a row's cells. */
export function cellsOf(text: string, { start, end }: PlacedBlock): Range[] {
  let at = start;
  return text
    .slice(start, end)
    .split("\t")
    .map(({ length }) => {
      at += length + 1;
      return [at - length - 1, at - 1];
    });
}

function Table({ text, blocks, cited }: Props): ReactNode {
  const columns = blocks.reduce((most, row) => Math.max(most, cellsOf(text, row).length), 1);
  return (
    <div className="my-[1em] overflow-x-auto">
      <table dir="auto" className="border-collapse font-sans text-[0.85em] leading-snug">
        <tbody>
          {blocks.map((row) => {
            const Cell = row.header ? "th" : "td";
            return (
              <tr key={row.start}>
                {cellsOf(text, row).map((range) => (
                  <Cell
                    key={range[0]}
                    colSpan={range[0] === row.start && range[1] === row.end ? columns : undefined}
                    dir="auto"
                    className={`border px-2 py-1 text-start align-top ${row.header ? "bg-shelf font-semibold" : ""}`}
                  >
                    <BlockText text={text} range={range} block={row} cited={cited} />
                  </Cell>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

/** Blocks as formatted text, sized by their container's font. */
export function Blocks({ text, blocks, cited }: Props): ReactNode {
  const groups: [PlacedBlock, ...PlacedBlock[]][] = [];
  for (const block of blocks) {
    const last = groups.at(-1);
    if (block.kind === "row" && last?.[0].kind === "row" && !block.opens) last.push(block);
    else groups.push([block]);
  }
  return groups.map((group) => {
    const [block] = group;
    const { kind, start, end, level = 1 } = block;
    if (kind === "row") return <Table key={start} text={text} blocks={group} cited={cited} />;
    const words = <BlockText text={text} range={[start, end]} block={block} cited={cited} />;
    if (kind === "heading")
      return (
        <h3
          key={start}
          dir="auto"
          className={`mt-[1.1em] mb-[0.4em] leading-tight font-semibold first:mt-0 ${HEADINGS[level - 1] ?? ""}`}
        >
          {words}
        </h3>
      );
    const style = kind === "item" ? { paddingInlineStart: `${Math.min(level, 8) * 1.25}em` } : undefined;
    return (
      <p
        key={start}
        dir={kind === "code" ? "ltr" : "auto"}
        style={style}
        className={`wrap-break-word whitespace-pre-wrap ${LOOKS[kind]}`}
      >
        {words}
      </p>
    );
  });
}
