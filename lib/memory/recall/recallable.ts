import type { Fragment } from "postgres";
import type { Transaction } from "@/lib/db/client";
import type { Kind } from "@/lib/memory/kinds";
import type { Shared } from "@/lib/memory/memories";

export const RECALL_TYPES = ["memory", "message", "event"] as const;
export type RecallType = (typeof RECALL_TYPES)[number];

export interface Hit {
  type: RecallType;
  id: string;
  text: string;
  at: Date;
  role: "user" | "assistant" | null;
  threadId: string | null;
  /** Of an imported message. */
  externalId?: string;
  speaker?: string;
  /** Of a message: it says or repeats what has been corrected since. */
  outdated?: true;
  /** Of a memory. */
  kind?: Kind;
  spaceId?: string;
  shared?: Shared;
  /** Of an event. */
  source?: string;
  url?: string | null;
  entities?: string[];
  /** Of a memory that is no longer true, which only a question about the past finds. */
  validTo?: Date;
  score: number;
  /** The terms from which the score was made. */
  parts: { similarity: number } & Record<string, number>;
}

/** All that has a vector and can be recalled, of one type, as a subquery. Under the server's role that is everyone's. */
export function recallable(tx: Transaction, type: RecallType): Fragment {
  if (type === "event") return tx`(select id, space_id, text, '{}'::jsonb as fields, at from events)`;
  return type === "memory"
    ? tx`(select id, space_id, content as text, fields, confirmed_at as at from memories where status = 'current')`
    : tx`(select id, profile_id as space_id, text, '{}'::jsonb as fields, created_at as at, role, thread_id, parent_id, external_id, speaker
          from messages where status <> 'running' and text <> '' and not forgotten and not off_record
            and thread_id not in (select id from threads where deleted_at is not null))`;
}
