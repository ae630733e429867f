import type { Sqlite3Static } from "@sqlite.org/sqlite-wasm";
import { TableDatabase } from "./database";
import { GridCollector, type GridPart } from "./grid";
import type { Mention, QueryResult, Table } from "./table";

/** What the process that holds some documents' tables can be asked. */
export class TableHost {
  private readonly database: TableDatabase;
  private collector = new GridCollector();

  constructor(sqlite: Sqlite3Static) {
    this.database = new TableDatabase(sqlite);
  }

  /** The blocks come as JSON, so that the web's process need not parse them. */
  addParts(parts: (Omit<GridPart, "blocks"> & { blocks: string | null })[]): void {
    for (const part of parts) this.collector.add({ ...part, blocks: JSON.parse(part.blocks ?? "[]") });
  }

  /** Makes tables of the parts that have been added. Resolves to all the tables so far. */
  endDocument({ id, name }: { id: string; name: string }): Table[] {
    const { grids } = this.collector;
    this.collector = new GridCollector();
    const hasSheets = new Set(grids.map(({ sheet }) => sheet)).size > 1;
    for (const grid of grids) this.database.add(id, hasSheets ? grid.sheet : name.replace(/\.\w+$/, ""), grid);
    return this.database.tables;
  }

  mentionsIn(message: string): Mention[] {
    return this.database.mentionsIn(message);
  }

  query(sql: string): QueryResult {
    return this.database.query(sql);
  }
}

export type Request = {
  [Name in keyof TableHost]: { name: Name; input: Parameters<TableHost[Name]>[0] };
}[keyof TableHost];
export type Reply = { output: unknown } | { error: string };
