import type { Bridge } from "./bridge";

const SHORTEST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 10 * 60_000;
/** Rewriting a table holds up every client, so it gets at most a fiftieth of the time. */
const PAUSE_PER_WORK = 50;

/**
 * Rewrites the tables from which text was deleted, and drops the log that still has it. Resolves to how long to wait
 * before looking again.
 */
export async function scrub(bridge: Bridge): Promise<number> {
  const { rows } = await bridge.exclusively(async (engine) => {
    const migrated = await engine.query("select from pg_tables where schemaname = 'footnote' and tablename = 'scrubs'");
    return migrated.rows.length
      ? engine.query<{ name: string; last: number }>(
          "select format('footnote.%I', table_name) as name, max(id) as last from footnote.scrubs group by table_name",
        )
      : { rows: [] };
  });
  if (!rows.length) return SHORTEST_PAUSE_MS;

  const started = performance.now();
  const run = (statement: string): Promise<unknown> => bridge.exclusively((engine) => engine.exec(statement));
  for (const { name } of rows) {
    // The planner's statistics hold sample values, and analysing a table that is now empty leaves them as they were.
    await run(`delete from pg_statistic where starelid = '${name}'::regclass`);
    await run(`vacuum full analyze ${name}`);
  }
  await run("vacuum full pg_statistic");
  await run("select pg_switch_wal()");
  await run("checkpoint");
  await run(`delete from footnote.scrubs where id <= ${Math.max(...rows.map(({ last }) => last))}`);
  return Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS, (performance.now() - started) * PAUSE_PER_WORK));
}
