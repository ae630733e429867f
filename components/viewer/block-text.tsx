import { Fragment, type ReactNode } from "react";
import type { Mark } from "@/lib/documents/blocks";
import type { Range } from "@/lib/documents/highlights";

interface Props {
  /** The part's. */
  text: string;
  /** The stretch of it to show. */
  range: Range;
  /** The block that the stretch lies in. */
  block?: { start: number; marks?: Mark[] };
  cited: Range[];
}

const isOpenable = (address = ""): boolean => /^(https?|mailto):/i.test(address);

function styled(content: ReactNode, [, , style, address]: Mark): ReactNode {
  if (style === "bold") return <strong className="font-semibold">{content}</strong>;
  if (style === "italic") return <em>{content}</em>;
  if (style === "code") return <code className="font-mono text-[0.875em]">{content}</code>;
  if (!isOpenable(address)) return content;
  return (
    <a href={address} title={address} target="_blank" rel="noreferrer noopener" className="link">
      {content}
    </a>
  );
}

/** A stretch of a document's text, with its marks, and what is cited in it highlighted. Nothing of a file is ever taken as HTML. */
export function BlockText({ text, range: [from, to], block, cited }: Props): ReactNode {
  const shift = block?.start ?? 0;
  const marks = (block?.marks ?? []).map(([start, end, ...rest]): Mark => [start + shift, end + shift, ...rest]);
  const edges = [...marks, ...cited]
    .flatMap((stretch) => [stretch[0], stretch[1]])
    .filter((at) => at > from && at < to);
  const cuts = [...new Set([from, ...edges])].sort((a, b) => a - b);
  return cuts.map((start, index) => {
    const covers = (stretch: Range | Mark): boolean => stretch[0] <= start && stretch[1] > start;
    const piece = marks.filter(covers).reduce(styled, text.slice(start, cuts[index + 1] ?? to));
    return cited.some(covers) ? (
      <mark key={start} data-cited className="rounded-xs bg-highlight text-inherit">
        {piece}
      </mark>
    ) : (
      <Fragment key={start}>{piece}</Fragment>
    );
  });
}
