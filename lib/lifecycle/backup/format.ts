import { z } from "zod";

/**
 * A backup is a ZIP. Each table is a file with a line for each row: a JSON array of its columns in Postgres's text
 * form. The manifest names the migrations that made those tables, so any later Footnote can make them again.
 */

export const VERSION = 1;
export const MANIFEST = "backup.json";

export const tablePath = ({ name }: { name: string }): string => `tables/${name}.jsonl`;

export const manifestSchema = z.object({
  format: z.literal("footnote-backup"),
  version: z.literal(VERSION),
  createdAt: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
  /** Each name has its schema. */
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()), rows: z.number() })),
  jobs: z.array(z.object({ task: z.string(), id: z.string(), profileId: z.uuid() })),
  /** Opens the stored keys. Absent where FOOTNOTE_SECRET does that. */
  secret: z.string().optional(),
});

export type Manifest = z.output<typeof manifestSchema>;
