import { z } from "zod";
import { type Actor, asActor, type Transaction, withServerRole } from "@/lib/db/client";
import { parseInput } from "@/lib/input";
import { assertAdministers, assertAdministrator } from "./rights";

export type AuditAction =
  | `account.${"created" | "signed-in" | "signed-out" | "sign-in-failed" | "password-changed" | "linked" | "suspended" | "restored" | "erased"}`
  | `space.${"created" | "renamed" | "erased"}`
  | `member.${"invited" | "uninvited" | "joined" | "declined" | "role-set" | "removed" | "left"}`
  | `key.${"created" | "revoked" | `webhook-${"created" | "rotated" | "deleted"}`}`
  | `${"memory" | "document"}.${"shared" | "erased"}`
  | `approval.${"approve" | "always" | "decline"}`
  | "thread.erased"
  | "settings.changed";

export interface Audited {
  spaceId?: string | null;
  /** Whom it was done to. */
  personId?: string | null;
  /** Ids, roles, addresses and the names of tools. Never what anyone wrote. */
  details?: Record<string, string | boolean | null | undefined>;
}

export interface AuditEntry {
  id: string;
  at: Date;
  action: AuditAction;
  actorId: string | null;
  spaceId: string | null;
  personId: string | null;
  /** Names as they are now. Null for what has been erased. */
  actor: string | null;
  space: string | null;
  person: string | null;
  details: NonNullable<Audited["details"]>;
}

export const AUDIT_DAYS = 400;

/** Call it in the transaction that does the thing. */
export async function audit(
  tx: Transaction,
  actor: Actor | undefined,
  action: AuditAction,
  { spaceId, personId, details }: Audited = {},
): Promise<void> {
  await tx`
    insert into audit_log (actor_id, action, space_id, person_id, details)
    values (${actor?.profileId ?? null}, ${action}, ${spaceId === actor?.profileId ? null : (spaceId ?? null)}, ${personId ?? null},
      ${JSON.stringify({ ...details, withKey: actor?.key?.id })}::text::jsonb)`;
}

export const auditQuery = z.object({
  spaceId: z.string().optional(),
  kind: z
    .enum(["account", "space", "member", "key", "memory", "document", "approval", "thread", "settings"])
    .optional(),
  after: z
    .string()
    .regex(/^\d{1,18}$/, "must be an entry's id")
    .optional(),
  limit: z.coerce.number().int().min(1).max(500).default(50),
});

/** Newest first. The whole log is for the server's administrators, and a space's part for its admins. */
export function readAudit(actor: Actor, input: unknown = {}): Promise<AuditEntry[]> {
  const { spaceId, kind, after, limit } = parseInput(auditQuery, input);
  return asActor(actor, async (tx) => {
    if (spaceId === undefined) assertAdministrator(actor);
    const space = spaceId === undefined ? tx`` : tx`and space_id = ${await assertAdministers(tx, spaceId)}`;
    // The names are of people who may since have left the space.
    const rows = await withServerRole(
      tx,
      () => tx<AuditEntry[]>`
      select id::text, at, action, actor_id, space_id, person_id, details, (select name from spaces where id = space_id) as space,
        (select coalesce(email, name) from profiles where id = actor_id) as actor,
        (select coalesce(email, name) from profiles where id = person_id) as person
      from audit_log a where starts_with(action, ${kind ?? ""}) ${space} ${after ? tx`and a.id < ${after}::bigint` : tx``}
      order by a.id desc limit ${limit}`,
    );
    return [...rows];
  });
}
