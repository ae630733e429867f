import type { Database, Sqlite3Static, SqlValue } from "@sqlite.org/sqlite-wasm";
import { messageOf } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { clip } from "@/lib/text";
import type { QueryResult, Value } from "./table";

/** Runs someone else's SQL. It can select from the given tables, for a limited time, and do nothing else. */

const LONGEST_CELL = 300;
/** Of a string that a query makes. */
const LONGEST_VALUE_BYTES = 10 * 2 ** 20;
const STEPS_BETWEEN_CHECKS = 20_000;
const TABLE_FUNCTION = /^(?:sqlite_|pragma_|json|fts|dbstat$|bytecode$|tables_used$)/i;

function cellValue(value: SqlValue): Value {
  if (value === null || typeof value === "number") return value;
  return typeof value === "object" ? null : clip(String(value), LONGEST_CELL);
}

export function readOnly(
  { capi }: Sqlite3Static,
  db: Database,
  sql: string,
  tables: Set<string>,
  seconds: number,
): Omit<QueryResult, "sql" | "unmatched"> {
  const read = new Map<string, Set<string>>();
  const allowed: number[] = [capi.SQLITE_SELECT, capi.SQLITE_FUNCTION, capi.SQLITE_RECURSIVE];
  const authorise = (_: unknown, action: number, table: string | 0, column: string | 0): number => {
    if (action !== capi.SQLITE_READ) return allowed.includes(action) ? capi.SQLITE_OK : capi.SQLITE_DENY;
    const name = String(table).toLowerCase();
    // Counting the rows of a WITH clause is reported as reading no column of it.
    if (!tables.has(name)) return column || TABLE_FUNCTION.test(name) ? capi.SQLITE_DENY : capi.SQLITE_OK;
    read.set(name, (read.get(name) ?? new Set<string>()).add(column || ""));
    return capi.SQLITE_OK;
  };
  const deadline = performance.now() + seconds * 1_000;
  const isLate = (): boolean => performance.now() > deadline;
  capi.sqlite3_limit(db, capi.SQLITE_LIMIT_LENGTH, LONGEST_VALUE_BYTES);
  capi.sqlite3_set_authorizer(db, authorise, 0);
  capi.sqlite3_progress_handler(db, STEPS_BETWEEN_CHECKS, () => Number(isLate()), 0);
  let statement: ReturnType<Database["prepare"]> | undefined;
  try {
    statement = db.prepare(sql);
    // VACUUM and EXPLAIN ask the authorizer nothing of their own.
    if (!statement.columnCount || capi.sqlite3_stmt_isexplain(statement)) throw new Error("not authorized");
    const rows: Value[][] = [];
    let total = 0;
    while (statement.step()) if (total++ < LIMITS.queryRows) rows.push(statement.get([]).map(cellValue));
    const names = [...read].map(([table, columns]) => [table, [...columns].filter(Boolean)]);
    return { columns: statement.getColumnNames(), rows, total, read: Object.fromEntries(names) };
  } catch (error) {
    if (isLate()) throw new Error(`The query took more than ${seconds} seconds.`);
    const message = messageOf(error).replace(/^.*?result code \d+: /, "");
    throw new Error(
      /not authorized|prohibited|authorization denied/.test(message)
        ? "Only a SELECT from the sheets' tables can be run."
        : message,
    );
  } finally {
    statement?.finalize();
    capi.sqlite3_progress_handler(db, 0, 0, 0);
    capi.sqlite3_set_authorizer(db, () => capi.SQLITE_OK, 0);
  }
}
