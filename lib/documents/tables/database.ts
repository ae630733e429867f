import type { Database, Sqlite3Static } from "@sqlite.org/sqlite-wasm";
import { distance } from "fastest-levenshtein";
import { fold } from "@/lib/language/words";
import { LIMITS } from "@/lib/limits";
import { clip, oneLine } from "@/lib/text";
import { columnsOf, nameMaker, type TypedColumn } from "./columns";
import type { Grid, GridRow } from "./grid";
import { readOnly } from "./read-only";
import { faultIn, filtersIn, hasSeveralStatements, repaired } from "./sql-text";
import type { Column, Mention, QueryResult, Table } from "./table";
import { splitTotals } from "./totals";
import { ValueIndex } from "./value-index";

const SQL_TYPES = { number: "NUMERIC", date: "TEXT", text: "TEXT COLLATE NOCASE" };
const ROWS_PER_INSERT = 2_000;
const MOST = { characters: 80, nearest: 8, compared: 20_000 };

/** Some documents' tables in SQLite. As WebAssembly it has no files, no network and no extensions to reach. */
export class TableDatabase {
  readonly tables: Table[] = [];
  private readonly db: Database;
  private readonly nameFor = nameMaker((word) => this.isKeyword(word));
  private readonly values = new ValueIndex();

  constructor(private readonly sqlite: Sqlite3Static) {
    // It would write a query that fails, with the person's words in it, to the log.
    sqlite.config.warn = () => {};
    this.db = new sqlite.oo1.DB(":memory:");
    // Models write these, though SQLite lacks them.
    for (const [name, from, to] of [
      ["year", 0, 4],
      ["month", 5, 7],
    ] as const)
      this.db.createFunction(name, (_, date) => Number(String(date).slice(from, to)) || null, {
        arity: 1,
        deterministic: true,
      });
  }

  private isKeyword(word: string): boolean {
    return /^(?:true|false|rowid)$/.test(word) || this.sqlite.capi.sqlite3_keyword_check(word, word.length) !== 0;
  }

  /** `words` are what the table is named after. */
  add(documentId: string, words: string, { page, sheet, title, header, rows, notes }: Grid): void {
    const { data, totals } = splitTotals(rows);
    if (!data.length) return;
    const columns = columnsOf(header, data, (word) => this.isKeyword(word)).slice(0, LIMITS.queryColumns);
    const name = this.nameFor(words, "sheet");
    const apart = totals.length ? { name: this.nameFor(`${name} totals`, ""), rows: totals.length } : undefined;
    this.create(name, columns, data);
    if (apart) this.create(apart.name, columns, totals);
    this.tables.push({
      name,
      documentId,
      page,
      sheet,
      title: clip(oneLine(title.join(". ")), 150),
      rows: data.length,
      columns: columns.map(({ valueIn: _, ...column }) => column),
      totals: apart,
      notes: notes.slice(0, 3),
    });
    for (const { name: column, valueIn } of columns.filter(({ type }) => type === "text")) {
      this.values.add(name, column, new Set(data.map(valueIn)));
      // "Total assets" is a figure to look up. "Total" alone is how a sum is asked for.
      const labels = totals.map(valueIn).filter((label) => /\S \S/.test(String(label)));
      if (apart) this.values.add(apart.name, column, new Set(labels));
    }
  }

  private create(name: string, columns: TypedColumn[], rows: GridRow[]): void {
    this.db.exec(
      `CREATE TABLE ${name} (${columns.map((column) => `${column.name} ${SQL_TYPES[column.type]}`).join()})`,
    );
    // Binding each value takes seven times as long.
    const sql = `INSERT INTO ${name} SELECT ${columns.map((_, at) => `value ->> ${at}`).join()} FROM jsonb_each(?)`;
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      const batch = rows.slice(start, start + ROWS_PER_INSERT).map((row) => columns.map(({ valueIn }) => valueIn(row)));
      this.db.exec({ sql, bind: [JSON.stringify(batch)] });
    }
  }

  /** The values that a message names. */
  mentionsIn(message: string): Mention[] {
    return this.values.mentionsIn(message);
  }

  /** Throws an error whose message says what is wrong with the query. */
  query(written: string, seconds: number = LIMITS.querySeconds): QueryResult {
    if (written.length > LIMITS.queryCharacters) throw new Error("The query is too long.");
    const sql = repaired(written);
    if (hasSeveralStatements(sql)) throw new Error("Only one statement can be run.");
    const columnsBy = new Map(
      this.tables.flatMap(({ name, totals, columns }) =>
        [name, ...(totals ? [totals.name] : [])].map((each): [string, Column[]] => [each, columns]),
      ),
    );
    const result = readOnly(this.sqlite, this.db, sql, new Set(columnsBy.keys()), seconds);
    const read = Object.entries(result.read).flatMap(([table, names]) =>
      (columnsBy.get(table) ?? []).flatMap((column) => (names.includes(column.name) ? { ...column, table } : [])),
    );
    const fault = faultIn(sql, read);
    if (fault) throw new Error(fault);
    if (!Object.keys(result.read).length) throw new Error("The query reads no table.");
    const unmatched = filtersIn(sql).flatMap(({ column, value }) => {
      const tables = read.flatMap(({ name, type, table }) => (name === column && type === "text" ? table : []));
      const isIn = (table: string): unknown =>
        this.db.selectValue(`SELECT 1 FROM ${table} WHERE ${column} = ? LIMIT 1`, [value]);
      return tables[0] && !tables.some(isIn) ? { column, value, nearest: this.nearest(tables[0], column, value) } : [];
    });
    return { ...result, sql, unmatched };
  }

  private nearest(table: string, column: string, wanted: string): string[] {
    const values = this.db.selectValues(
      `SELECT DISTINCT substr(${column}, 1, ${MOST.characters}) FROM ${table} WHERE ${column} NOTNULL LIMIT ${MOST.compared}`,
    );
    const asked = fold(wanted);
    return (values as string[])
      .map((value) => ({ value, far: fold(value).includes(asked) ? 0 : distance(fold(value), asked) }))
      .sort((a, b) => a.far - b.far)
      .slice(0, MOST.nearest)
      .map(({ value }) => value);
  }
}
