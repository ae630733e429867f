import { asActor, asServer, type Transaction } from "@/lib/db/client";
import { forget } from "@/lib/memory/forget";
import { withDependentMessages, withdrawMessages } from "@/lib/memory/withdraw";
import { eraseMessages } from "@/lib/threads/messages";

/** What a database has revoked and forgotten, which a backup that replaces it must not bring back. */

/** Each holds ids, flags and sealed values, and no text. */
const QUERIES = {
  profiles: "select id, suspended, memory_to_hosted from profiles",
  spaces: "select id from spaces",
  memberships: "select profile_id, space_id, role from memberships",
  invitations: "select id from invitations",
  sessions: "select id, ended_at from sessions where ended_at is not null",
  api_keys: "select id from api_keys",
  tool_permissions: "select profile_id, tool, identity from tool_permissions",
  threads: "select id, search_provider from threads",
  webhooks: "select id, sealed_secret, former_secret, former_until from webhooks",
  stored_settings: "select name, sealed from stored_settings",
  audit_log: "(select id, at from audit_log order by id limit 1)",
  messages:
    "select id, forgotten, off_record, jsonb_build_object('erased', details->'erased') as details from messages where forgotten or off_record",
  // What was forgotten before there were tombstones is in the audit log.
  tombstones: `select memory_id, space_id, digest, forgotten_at from tombstones
    union all select (details->>'id')::uuid, null, null, at from audit_log
    where action = 'memory.erased' and details->>'id' not in (select id::text from memories)`,
};

/** Each table's rows, as JSON. */
export type Withdrawals = Record<keyof typeof QUERIES, string>;

export async function readWithdrawals(tx: Transaction): Promise<Withdrawals> {
  const read: [string, string][] = [];
  for (const [table, query] of Object.entries(QUERIES)) {
    const [row] = await tx.unsafe(`select coalesce(json_agg(r), '[]')::text as rows from (${query}) r`);
    read.push([table, row?.rows]);
  }
  return Object.fromEntries(read) as Withdrawals;
}

const rowsIn = (tx: Transaction, before: Withdrawals) => (table: keyof Withdrawals) =>
  tx`json_populate_recordset(null::${tx(table)}, ${before[table]}::text::json)`;

/** A right stands only if both databases give it. A fresh database has revoked nothing of another's. */
async function revoke(tx: Transaction, before: Withdrawals): Promise<void> {
  const old = rowsIn(tx, before);
  const shared = await tx`
    select from profiles where id in (select id from ${old("profiles")})
    union all select from audit_log where (id, at) in (select id, at from ${old("audit_log")})`;
  if (!shared.count) return;
  for (const table of ["api_keys", "invitations"] as const)
    await tx`delete from ${tx(table)} where id not in (select id from ${old(table)})`;
  await tx`
    delete from tool_permissions
    where (profile_id, tool, identity) not in (select profile_id, tool, identity from ${old("tool_permissions")})`;
  await tx`update threads t set search_provider = null from ${old("threads")} o where o.id = t.id and o.search_provider is distinct from t.search_provider`;
  await tx`
    insert into sessions (id, ended_at) select id, ended_at from ${old("sessions")}
    on conflict (id) do update set ended_at = excluded.ended_at`;
  await tx`
    update profiles p set suspended = p.suspended or o.suspended, memory_to_hosted = o.memory_to_hosted
    from ${old("profiles")} o where o.id = p.id`;

  // Admins first, since a space must have one at every step.
  await tx`
    insert into memberships select * from ${old("memberships")}
    where role = 'admin' and space_id in (select id from spaces) and profile_id in (select id from profiles)
    on conflict (profile_id, space_id) do update set role = 'admin'`;
  const administered = tx`space_id in (
    select space_id from ${old("memberships")} o join profiles p on p.id = o.profile_id where role = 'admin' and not suspended)`;
  await tx`
    update memberships m set role = o.role from (select * from ${old("memberships")} where ${administered}) o
    where (o.profile_id, o.space_id) = (m.profile_id, m.space_id) and o.role <> m.role`;
  await tx`
    delete from memberships where ${administered}
      and (profile_id, space_id) not in (select profile_id, space_id from ${old("memberships")})`;

  await tx`delete from webhooks where id not in (select id from ${old("webhooks")}) and space_id in (select id from ${old("spaces")})`;
  await tx`
    update webhooks w set sealed_secret = o.sealed_secret, former_secret = o.former_secret, former_until = o.former_until
    from ${old("webhooks")} o where o.id = w.id`;
  await tx`delete from stored_settings`;
  await tx`insert into stored_settings select * from ${old("stored_settings")}`;
}

/** Resolves to the memories that have yet to be forgotten, each with someone who may do that. */
async function withdraw(tx: Transaction, before: Withdrawals): Promise<{ id: string; profileId: string }[]> {
  const old = rowsIn(tx, before);
  const messages = await tx<{ id: string; forgotten: boolean; erased: boolean }[]>`
    update messages m set off_record = m.off_record or o.off_record from ${old("messages")} o where o.id = m.id
    returning m.id, o.forgotten, o.details->>'erased' is not null as erased`;
  const having = (flag: "forgotten" | "erased"): string[] => messages.flatMap((each) => (each[flag] ? each.id : []));
  await withdrawMessages(tx, await withDependentMessages(tx, having("forgotten")));
  await eraseMessages(tx, having("erased"));
  await tx`
    insert into tombstones select * from ${old("tombstones")} where space_id in (select id from spaces) on conflict do nothing`;
  await tx`delete from forgettings`;
  await tx`insert into scrubs (table_name) values ('messages'), ('forgettings')`;
  return tx`
    select id, (select profile_id from memberships where space_id = m.space_id and role = 'admin' limit 1) as profile_id
    from memories m where status <> 'review' and id in (select memory_id from ${old("tombstones")}) order by status = 'current' desc`;
}

export async function applyWithdrawals(before: Withdrawals): Promise<void> {
  await asServer((tx) => revoke(tx, before));
  for (const { id, profileId } of await asServer((tx) => withdraw(tx, before)))
    await asActor({ profileId }, async (tx) => {
      if ((await tx`select from memories where id = ${id}`).count) await forget(tx, { profileId }, id);
    });
}
