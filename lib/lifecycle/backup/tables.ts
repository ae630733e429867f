import { CHECKPOINTS_SCHEMA } from "@/lib/db/checkpoints";
import type { Transaction } from "@/lib/db/client";

/** Every name and type is as Postgres quotes it, and so can stand in a statement. */
export interface Table {
  name: string;
  columns: { name: string; type: string; numbered: boolean }[];
}

/** They record the schema itself, which a restore makes anew. */
const BOOKKEEPING = ["migrations", "checkpoint_migrations"];

/** The tables that a backup holds, from the catalogue, so that none is forgotten and an older schema is read as it is. */
export function readTables(tx: Transaction): Promise<Table[]> {
  return tx<Table[]>`
    select format('%I.%I', nspname, relname) as name, json_agg(json_build_object(
      'name', quote_ident(attname), 'type', format_type(atttypid, atttypmod), 'numbered', attidentity <> '') order by attnum) as columns
    from pg_class c join pg_namespace n on n.oid = relnamespace join pg_attribute on attrelid = c.oid
    where nspname in ('footnote', ${CHECKPOINTS_SCHEMA}) and relkind = 'r' and relname <> all(${BOOKKEEPING}::text[])
      and attnum > 0 and not attisdropped and attgenerated = ''
    group by nspname, relname order by nspname, relname`;
}

/** Makes values read and print the same on every server, and lifts time limits that are meant for requests. */
export async function keepValuesExact(tx: Transaction): Promise<void> {
  await tx`
    select set_config('extra_float_digits', '3', true), set_config('datestyle', 'ISO', true), set_config('bytea_output', 'hex', true),
      set_config('statement_timeout', '0', true), set_config('row_security', 'off', true)`;
}
