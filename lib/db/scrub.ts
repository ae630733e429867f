import { settings } from "@/lib/settings";
import { type Transaction, withServerRole } from "./client";

/** The tables that can hold each kind of text. Vectors, checkpoints and jobs hold none. */
const TABLES = {
  threads: [
    "threads",
    "messages",
    "summaries",
    "run_events",
    "approvals",
    "web_results",
    "query_results",
    "tool_files",
    "tool_file_pieces",
  ],
  memories: ["memories", "relations", "forgettings"],
  documents: ["documents", "document_pieces", "document_pages", "passages"],
  events: ["webhooks", "deliveries", "events"],
  expenses: ["expenses"],
  profiles: ["profiles", "spaces", "invitations", "api_keys", "audit_log"],
};

/**
 * Has the embedded database clear deleted text out of its files. Call it in the transaction that deletes, so that a
 * crash cannot come between the two. An outside Postgres, with its backups, is its operator's to clear.
 */
export async function scheduleScrub(tx: Transaction, ...kinds: (keyof typeof TABLES)[]): Promise<void> {
  if (settings().databaseUrl) return;
  const rows = kinds.flatMap((kind) => TABLES[kind]).map((name) => ({ table_name: name }));
  await withServerRole(tx, () => tx`insert into scrubs ${tx(rows)}`);
}
