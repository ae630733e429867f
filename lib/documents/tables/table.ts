/** A sheet's table as the rest of Footnote knows it, and what a query over it gives. */

/** A date is text in ISO 8601, with a space before its time. */
export type Value = string | number | null;

export interface Column {
  /** In SQL, where it needs no quotes. */
  name: string;
  /** As the sheet has it. */
  header: string;
  type: "number" | "date" | "text";
  /** How many different values it has. */
  distinct: number;
  /** Of text, the commonest values. Otherwise the least and the greatest. */
  examples: Value[];
  /** One of its numbers as the sheet shows it, if that has a unit: "12%" for 0.12. */
  shown?: [value: number, text: string];
  /** Cells that are not of its type, such as "n/a" among numbers. A query finds them empty. */
  strays: number;
}

export interface Table {
  /** In SQL. */
  name: string;
  documentId: string;
  /** The part in which it begins, and its sheet's name. */
  page: number;
  sheet: string;
  /** The lines above it. */
  title: string;
  rows: number;
  columns: Column[];
  /** The sheet's own total rows, which are kept apart in a table of the same columns. */
  totals?: { name: string; rows: number };
  /** What its reader had to guess, such as a decimal mark. */
  notes: string[];
}

/** A value of a text column that a message has, and the words of the message that it takes. */
export interface Mention {
  table: string;
  column: string;
  value: string;
  words: [from: number, to: number];
}

export interface QueryResult {
  /** As it was run. */
  sql: string;
  columns: string[];
  rows: Value[][];
  /** How many rows it has, which may be more than were kept. */
  total: number;
  /** By each table that it read: the columns. */
  read: Record<string, string[]>;
  /** Its conditions that no row meets, each with values that the column does have. */
  unmatched: { column: string; value: string; nearest: string[] }[];
}
