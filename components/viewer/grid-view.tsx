import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { columnName } from "@/lib/documents/cells";
import type { StoredPart } from "@/lib/documents/documents";
import { Blocks } from "./blocks";
import { columnsOf, type GridColumn, type GridRow, isInGrid, tablesOf } from "./grid-layout";
import { holdsCited, MARGIN, Row, Rows } from "./grid-rows";
import { useJson } from "./use-json";
import type { ViewProps } from "./view";

/** About how many cells are drawn together. */
const CELLS_AT_ONCE = 500;

function inGroups(rows: GridRow[], size: number): GridRow[][] {
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, at) => rows.slice(at * size, (at + 1) * size));
}

/** Each of a sheet's tables is an element of its own, so that its header stays in sight only while its rows do. */
function Aligned({
  widths,
  children,
}: {
  widths: [margin: number, columns: GridColumn[]];
  children: ReactNode;
}): ReactNode {
  const [margin, columns] = widths;
  return (
    <table className="w-full table-fixed border-separate border-spacing-0">
      <colgroup>
        {[{ number: 0, width: margin }, ...columns].map(({ number, width }) => (
          <col key={number} style={{ width: `${width + 2.5}ch` }} />
        ))}
      </colgroup>
      {children}
    </table>
  );
}

/** One part of a sheet, as a grid. */
export default function GridView({ document, page, part, cited }: ViewProps): ReactNode {
  const back = part.blocks[0]?.headerBack;
  const earlier = useJson<StoredPart>(back ? `/api/v1/documents/${document.id}/pages/${page - back}` : undefined);
  const tables = useMemo(() => tablesOf(part, earlier.value), [part, earlier.value]);
  const columns = useMemo(() => columnsOf(tables), [tables]);
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    const marks = tables.length && cited.ranges.length ? scroller.current?.querySelectorAll("[data-cited]") : undefined;
    // A header is always in sight, so it says nothing of where the rows are.
    const mark = [...(marks ?? [])].find((each) => !each.closest("thead")) ?? marks?.[0];
    (mark?.closest("td") ?? mark)?.scrollIntoView({ block: "center", inline: "nearest" });
  }, [tables, cited]);

  const numbers = part.blocks.filter(isInGrid).map(({ place }) => place?.cell?.[0] ?? 0);
  const margin = Math.max(2, String(numbers.at(-1) ?? 0).length);
  const width = columns.reduce((sum, column) => sum + column.width + 2.5, margin + 2.5);
  const shared = { columns, cited: cited.ranges };
  const remarks = part.blocks.filter((block) => !isInGrid(block));
  return (
    <div className="flex h-full flex-col text-[13px] leading-5">
      <div className="flex shrink-0 items-baseline gap-3 border-b px-3 py-1.5">
        <h3 dir="auto" className="truncate font-semibold">
          {part.label ?? document.name}
        </h3>
        {numbers.length > 1 && (
          <span className="shrink-0 text-xs text-muted">
            Rows {numbers[0]}–{numbers.at(-1)}
          </span>
        )}
      </div>
      <section
        ref={scroller}
        aria-label="Cells"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        dir="ltr"
        className="isolate min-h-0 flex-1 overflow-auto tabular-nums"
        style={{ scrollPaddingLeft: `${margin + 2.5}ch` }}
      >
        <div style={{ width: `${width}ch` }}>
          <div aria-hidden className="sticky top-0 z-20">
            <Aligned widths={[margin, columns]}>
              <tbody>
                <tr>
                  <td className={`${MARGIN} sticky left-0`} />
                  {columns.map(({ number }) => (
                    <td key={number} className={MARGIN}>
                      {columnName(number)}
                    </td>
                  ))}
                </tr>
              </tbody>
            </Aligned>
          </div>
          {tables.map(({ header, rows }, index) => {
            const groups = inGroups(rows, Math.ceil(CELLS_AT_ONCE / columns.length));
            const first = groups.findIndex((group) => group.some((row) => holdsCited(row, cited.ranges)));
            return (
              <Aligned key={(rows[0] ?? header)?.number} widths={[margin, columns]}>
                {header && (
                  <thead className="sticky top-[29px] z-10">
                    <Row row={header} isHeader {...shared} />
                  </thead>
                )}
                {groups.map((group, at) => (
                  <Rows
                    key={group[0]?.number}
                    rows={group}
                    isWanted={first < 0 ? at === 0 && index < 3 : Math.abs(at - first) <= 1}
                    scroller={scroller}
                    {...shared}
                  />
                ))}
              </Aligned>
            );
          })}
        </div>
        {remarks.length > 0 && (
          <div className="sticky left-0 px-3 py-1 text-base">
            <Blocks text={part.text} blocks={remarks} cited={cited.ranges} />
          </div>
        )}
      </section>
    </div>
  );
}
