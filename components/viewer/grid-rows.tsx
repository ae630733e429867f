import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import type { Range } from "@/lib/documents/highlights";
import { type GridCell, type GridColumn, type GridRow, runsOn } from "./grid-layout";

interface Shared {
  columns: GridColumn[];
  cited: Range[];
}

export const CELL = "border-e border-b px-2 py-1";
export const MARGIN = `${CELL} bg-shelf text-center text-xs leading-5 font-normal text-muted`;
/** Of a row with one line. */
const ROW_PIXELS = 29;

const isCited = ({ range }: GridCell, cited: Range[]): boolean =>
  cited.some(([start, end]) => start < range[1] && end > range[0]);

export const holdsCited = ({ cells }: GridRow, cited: Range[]): boolean =>
  cited.length > 0 && [...cells.values()].some((cell) => isCited(cell, cited));

export function Row({ row, columns, cited, isHeader }: Shared & { row: GridRow; isHeader?: boolean }): ReactNode {
  const Cell = isHeader ? "th" : "td";
  const last = runsOn(row) ? columns.findIndex(({ number }) => row.cells.has(number)) : columns.length - 1;
  const weight = isHeader || row.kind === "heading" ? "font-semibold" : "";
  return (
    <tr>
      <th scope="row" className={`${MARGIN} sticky left-0 align-top`}>
        {row.number}
      </th>
      {columns.slice(0, last + 1).map(({ number }, at) => {
        const cell = row.cells.get(number);
        const isMarked = cell && isCited(cell, cited);
        const side = cell?.isFigure && row.kind === "row" && !isHeader ? "text-right" : "text-start";
        return (
          <Cell
            key={number}
            scope={isHeader ? "col" : undefined}
            colSpan={at === last ? columns.length - last : undefined}
            dir={cell?.isFigure ? undefined : "auto"}
            className={`${CELL} align-top wrap-break-word ${side} ${weight} ${isMarked ? "bg-highlight" : isHeader ? "bg-card" : ""}`}
          >
            {isMarked ? (
              <mark data-cited className="bg-transparent text-inherit">
                {cell.text}
              </mark>
            ) : (
              cell?.text
            )}
          </Cell>
        );
      })}
    </tr>
  );
}

interface Props extends Shared {
  rows: GridRow[];
  /** Whether they are drawn at once. */
  isWanted: boolean;
  scroller: RefObject<HTMLElement | null>;
}

/** Some rows, drawn when they come near the window. A part can have tens of thousands of cells. */
export function Rows({ rows, isWanted, scroller, ...shared }: Props): ReactNode {
  const body = useRef<HTMLTableSectionElement>(null);
  const [wasNear, setWasNear] = useState(isWanted);
  useEffect(() => {
    if (wasNear || !body.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setWasNear(true),
      { root: scroller.current, rootMargin: "800px 0px" },
    );
    observer.observe(body.current);
    return () => observer.disconnect();
  }, [wasNear, scroller]);
  return (
    <tbody ref={body}>
      {wasNear || isWanted ? (
        rows.map((row) => <Row key={row.number} row={row} {...shared} />)
      ) : (
        <tr style={{ height: rows.length * ROW_PIXELS }}>
          <td />
        </tr>
      )}
    </tbody>
  );
}
