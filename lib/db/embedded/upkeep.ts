import type { Bridge } from "./bridge";

/**
 * Does what autovacuum and the checkpointer do on a full Postgres: PGlite runs neither, so its tables and log would
 * grow without end. Each table takes a turn of its own, and clients are served in between.
 */
export async function keepUp(bridge: Bridge): Promise<void> {
  const { rows } = await bridge.exclusively(async (engine) => {
    await engine.exec("select pg_stat_force_next_flush()");
    return engine.query<{ name: string }>(`
      select relid::regclass::text as name from pg_stat_all_tables
      where schemaname <> 'pg_toast' and greatest(n_dead_tup, n_mod_since_analyze) > 20 + n_live_tup / 10`);
  });
  for (const { name } of rows) await bridge.exclusively((engine) => engine.exec(`vacuum analyze ${name}`));
  await bridge.exclusively((engine) => engine.exec("checkpoint"));
}

/**
 * Renews the statistics of tables that have outgrown them, as in an import. Until then the planner takes one person's rows
 * to be a few, and reads them all for each lookup by id. Cheap enough to call every second or two.
 */
export async function analyseGrown(bridge: Bridge): Promise<void> {
  const { rows } = await bridge.exclusively((engine) =>
    engine.query<{ name: string }>(`
      select oid::regclass::text as name from pg_class
      where relnamespace = to_regnamespace('footnote') and relkind = 'r' and pg_stat_get_mod_since_analyze(oid) > 500 + 2 * reltuples`),
  );
  for (const { name } of rows) await bridge.exclusively((engine) => engine.exec(`analyze ${name}`));
}
