import type { Element } from "domhandler";
import type { Block } from "@/lib/documents/blocks";
import { joinMarked, type MarkedText } from "./marked-text";
import { childrenNamed } from "./tree";

interface Cell {
  blocks: Block[];
  isHeader: boolean;
  columns: number;
  rows: number;
}

/** A cell's part in one row and column. */
interface Slot {
  cell: Cell;
  isFirstColumn: boolean;
  isFirstRow: boolean;
}

const MOST_COLUMNS = 200;
/** A cell that spans rows is said again in each, so that a row can be read alone, unless it is longer than this. */
const LONGEST_REPEATED = 200;
/** With more text in several blocks, a cell is a column of a page. A table with headers is given more room. */
const LONGEST_CELL = { plain: 500, headed: 5_000 };

const sizeOf = (blocks: Block[]): number => blocks.reduce((sum, { text }) => sum + text.length, 0);
const spanOf = (text: string | undefined): number => Math.max(1, Number.parseInt(text ?? "", 10) || 1);

/** The rows in groups, which no cell spans beyond. */
function groupsOf(table: Element, read: (cell: Element) => Block[]): Cell[][][] {
  const groups = ["thead", "tbody", "tfoot"].flatMap((name) => childrenNamed(table, name));
  return [...groups, table].map((group) =>
    childrenNamed(group, "tr").map((row) =>
      childrenNamed(row, "td", "th").map((cell) => ({
        blocks: read(cell),
        isHeader: cell.name === "th" || group.name === "thead",
        columns: Math.min(spanOf(cell.attribs.colspan), MOST_COLUMNS),
        rows: cell.attribs.rowspan === "0" ? Infinity : spanOf(cell.attribs.rowspan),
      })),
    ),
  );
}

function gridOf(rows: Cell[][]): (Slot | undefined)[][] {
  const grid = rows.map((): (Slot | undefined)[] => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left]) left++;
      const columns = left < MOST_COLUMNS ? cell.columns : 1;
      for (const [down, slots] of grid.slice(top, top + (left < MOST_COLUMNS ? cell.rows : 1)).entries())
        for (let across = 0; across < columns; across++)
          slots[left + across] ??= { cell, isFirstColumn: !across, isFirstRow: !down };
      left += columns;
    }
  }
  return grid;
}

/** A cell's blocks on one line. A table within it has bars between its cells, and semicolons between its rows. */
function onOneLine(blocks: Block[]): MarkedText {
  const pieces = blocks.flatMap((block, at) => {
    const isApart = at > 0 && !/[.:;,!?]$/.test(blocks[at - 1]?.text ?? "") && block.kind !== "item";
    return at ? [{ text: isApart ? "; " : " " }, block] : [block];
  });
  const { text, marks } = joinMarked(pieces, "");
  return { text: text.replaceAll("\n", " ").replaceAll("\t", "|"), marks };
}

function rowOf(slots: (Slot | undefined)[], columns: number[], isHeader: boolean): Block {
  const cells = columns.map((column): MarkedText => {
    const slot = slots[column];
    if (!slot || (!slot.isFirstColumn && !isHeader)) return { text: "" };
    const isAgain = !slot.isFirstRow || !slot.isFirstColumn;
    return isAgain && sizeOf(slot.cell.blocks) > LONGEST_REPEATED ? { text: "" } : onOneLine(slot.cell.blocks);
  });
  return { kind: "row", ...joinMarked(cells, "\t"), ...(isHeader ? { header: true } : {}) };
}

/**
 * A table's rows, each with its cells under their columns. Pages and mail also use tables to place their text, often
 * with data in the same table, so each row is judged alone: one that holds a page's column gives its cells' blocks in turn.
 */
export function blocksOfTable(table: Element, read: (cell: Element) => Block[]): Block[] {
  const groups = groupsOf(table, read);
  const grid = groups.flatMap(gridOf);
  const filled = groups.flat().map((cells) => cells.filter(({ blocks }) => blocks.length));
  const isHeaded =
    !/presentation|none/.test(table.attribs.role ?? "") && filled.some((cells) => cells.some((cell) => cell.isHeader));
  const isColumnOfPage = ({ blocks }: Cell): boolean =>
    isHeaded
      ? blocks.length > 1 && sizeOf(blocks) > LONGEST_CELL.headed
      : blocks.some(
          ({ kind, text }) => (kind === "code" && text.includes("\n")) || (kind === "heading" && blocks.length > 1),
        ) ||
        (blocks.length > 1 && sizeOf(blocks) > LONGEST_CELL.plain);

  const isLight = filled.map((cells) => !cells.some(isColumnOfPage));
  const hasData = filled.some((cells, at) => isLight[at] && cells.length > 1);
  // Columns in which no cell with text begins are only spacing.
  const used = new Set<number>();
  for (const [at, slots] of grid.entries())
    for (const [column, slot] of slots.entries())
      if (isLight[at] && slot?.isFirstColumn && slot.cell.blocks.length) used.add(column);
  const columns = [...used].sort((a, b) => a - b);

  const blocks: Block[] = [];
  let hasRows = false;
  for (const [at, cells] of filled.entries()) {
    const slots = grid[at] ?? [];
    const [first] = cells;
    if (!first) continue;
    const isAcross = cells.length === 1 && columns.every((column) => slots[column]?.cell === first);
    if (!isLight[at] || !(hasData || (isHeaded && columns.length > 1)) || (isAcross && first.blocks.length > 1)) {
      for (const block of cells.flatMap((cell) => cell.blocks)) blocks.push(block);
      continue;
    }
    const isHeader = !isAcross && cells.every((cell) => cell.isHeader) && (cells.length > 1 || !hasRows);
    const row: Block = isAcross ? { kind: "row", ...onOneLine(first.blocks) } : rowOf(slots, columns, isHeader);
    blocks.push(hasRows ? row : { ...row, opens: true });
    hasRows = true;
  }
  return blocks;
}
