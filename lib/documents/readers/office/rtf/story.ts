import { type Drafted, Flow, type ParagraphRole } from "../flow";
import { type Cell, MOST_COLUMNS, type Row, tableOf } from "../table";

/** Edges are distances from the margin. */
interface RowFormat {
  left: number;
  header: boolean;
  cells: { right: number; joinsLeft?: boolean; joinsAbove?: boolean }[];
}

interface OpenTable {
  rows: { cells: Drafted[][]; format: RowFormat }[];
  /** Of the row being read, and of its cell being read. */
  cells: Drafted[][];
  blocks: Drafted[];
}

export const DEEPEST_TABLE = 10;

/** RTF has no columns, only the edges of each row's cells. The row with the most cells gives the columns. */
function rowsOf({ rows }: OpenTable): Row[] {
  const edgesOf = ({ left, cells }: RowFormat): number[] => [left, ...cells.map(({ right }) => right)];
  const edges = rows
    .map(({ format }) => edgesOf(format))
    .reduce((most, each) => (each.length > most.length ? each : most), []);
  const columnAt = (edge: number): number =>
    edges.reduce((best, each, at) => (Math.abs(each - edge) < Math.abs((edges[best] ?? 0) - edge) ? at : best), 0);
  return rows.map(({ cells: contents, format }) => {
    const isFull = format.cells.length + 1 === edges.length;
    let column = isFull ? 0 : columnAt(format.left);
    const cells: Cell[] = column ? [{ blocks: [], columns: column }] : [];
    for (const [at, blocks] of contents.entries()) {
      const { right, joinsLeft, joinsAbove } = format.cells[at] ?? {};
      const columns = isFull || right === undefined ? 1 : Math.max(1, columnAt(right) - column);
      const last = cells.at(-1);
      if (joinsLeft && last)
        Object.assign(last, { blocks: [...last.blocks, ...blocks], columns: (last.columns ?? 1) + columns });
      else cells.push({ blocks, columns, continues: joinsAbove });
      column += columns;
    }
    return { cells, header: format.header };
  });
}

/** The body, a note, a header or a text box. A paragraph says how deep in tables it is, and a table ends where one is less deep. */
export class Story {
  readonly flow = new Flow();
  /** The bullet or number of the open paragraph, as the writing program showed it. */
  label = "";
  private readonly blocks: Drafted[] = [];
  private readonly tables: OpenTable[] = [];
  /** Of the outermost table's row, and of a nested one's. A row without its own has that of the row before. */
  private readonly formats: RowFormat[] = [];
  private merges: Omit<RowFormat["cells"][number], "right"> = {};

  /** Takes note of a control word, if it describes a row. */
  describeRow(word: string, value: number, isNested: boolean): void {
    if (word === "trowd") this.formats[Number(isNested)] = { left: 0, header: false, cells: [] };
    const format = this.formats[Number(isNested)];
    if (!format) return;
    if (word === "trleft") format.left = value;
    else if (word === "trhdr") format.header = true;
    else if (word === "clmrg") this.merges.joinsLeft = true;
    else if (word === "clvmrg") this.merges.joinsAbove = true;
    else if (word === "cellx" && format.cells.length < MOST_COLUMNS) {
      format.cells.push({ right: value, ...this.merges });
      this.merges = {};
    }
  }

  endParagraph(role: ParagraphRole, depth: number): void {
    this.flow.endParagraph(role);
    this.label = "";
    const container = this.containerAt(depth);
    for (const block of this.flow.blocks.splice(0)) container.push(block);
  }

  endCell(role: ParagraphRole, depth: number): void {
    this.endParagraph(role, depth);
    const table = this.tables[depth - 1];
    table?.cells.push(table.blocks.splice(0));
  }

  endRow(depth: number): void {
    const table = this.tables[depth - 1];
    const format = this.formats[Number(depth > 1)] ?? { left: 0, header: false, cells: [] };
    table?.rows.push({ cells: table.cells.splice(0), format });
  }

  end(role: ParagraphRole = {}): Drafted[] {
    this.endParagraph(role, 0);
    return this.blocks;
  }

  private containerAt(depth: number): Drafted[] {
    for (let table = this.tables.at(-1); table && this.tables.length > depth; table = this.tables.at(-1)) {
      if (table.cells.length) this.endRow(this.tables.length);
      this.tables.pop();
      const outer = this.tables.at(-1)?.blocks ?? this.blocks;
      for (const block of [...tableOf(rowsOf(table)), ...table.blocks]) outer.push(block);
    }
    while (this.tables.length < depth) this.tables.push({ rows: [], cells: [], blocks: [] });
    return this.tables.at(-1)?.blocks ?? this.blocks;
  }
}
