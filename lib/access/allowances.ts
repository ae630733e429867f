import { LRUCache } from "lru-cache";
import { type Actor, asActor, asServer, only, type Transaction, withServerRole } from "@/lib/db/client";
import { limitReached } from "@/lib/errors";
import { hasAccounts, settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { count } from "@/lib/text";

/** What one person may use. It is all counted in Postgres, so it binds across servers. */

/** With accounts. Local mode has no limit until one is set, and 0 is none. */
const DEFAULTS = {
  FOOTNOTE_REQUESTS_PER_MINUTE: 3_000,
  FOOTNOTE_MESSAGES_PER_MINUTE: 60,
  FOOTNOTE_STORAGE_MB: 10_240,
  FOOTNOTE_DAILY_TOKENS: 10_000_000,
};
const MB = 1024 * 1024;

const limitOf = (name: keyof typeof DEFAULTS): number => settings()[name] ?? (hasAccounts() ? DEFAULTS[name] : 0);

/** Counts one more within a minute that began with the first, and throws past `most`. */
export async function countWithinMinute(subject: string, most: number, what: string): Promise<void> {
  if (!most) return;
  const { used, seconds } = await asServer(async (tx) => {
    await tx`select set_config('synchronous_commit', 'off', true)`; // a count is not worth a wait for the disk
    return only(
      await tx<{ used: number; seconds: number }[]>`
      insert into rate_windows as w values (${subject}, now() + interval '1 minute', 1)
      on conflict (subject) do update set
        count = case when w.ends_at > now() then w.count + 1 else 1 end,
        ends_at = case when w.ends_at > now() then w.ends_at else excluded.ends_at end
      returning count as used, ceil(extract(epoch from ends_at - now()))::int as seconds`,
    );
  });
  if (used > most)
    throw limitReached(
      `The limit is ${count(most, what)} a minute. Try again in ${count(seconds, "second")}.`,
      seconds,
    );
}

export function countRequest({ profileId }: Actor): Promise<void> {
  return countWithinMinute(`requests ${profileId}`, limitOf("FOOTNOTE_REQUESTS_PER_MINUTE"), "request");
}

async function tokensToday(tx: Transaction): Promise<number> {
  return only(
    await tx<{ tokens: number }[]>`
    select coalesce(sum(coalesce(input_tokens + output_tokens, estimated_tokens)), 0)::float8 as tokens
    from calls where created_at >= date_trunc('day', now(), 'UTC')`,
  ).tokens;
}

/** Throws unless the person may have another answer. One that has begun is always finished. */
export async function allowAnswer(actor: Actor): Promise<void> {
  const most = limitOf("FOOTNOTE_DAILY_TOKENS");
  if (most && (await asActor(actor, tokensToday)) >= most) {
    const seconds = 86_400 - ((Date.now() / 1_000) % 86_400);
    const wait = count(Math.ceil(seconds / 3_600), "hour");
    throw limitReached(
      `You have used today’s ${count(most, "token")}. They renew at midnight UTC, within ${wait}.`,
      seconds,
    );
  }
  await countWithinMinute(`messages ${actor.profileId}`, limitOf("FOOTNOTE_MESSAGES_PER_MINUTE"), "message");
}

/** What a person has put in any space counts as theirs, also where they can no longer read it. */
function bytesStored(tx: Transaction): Promise<number> {
  return withServerRole(
    tx,
    async () =>
      only(
        await tx<{ bytes: number }[]>`
      select ((select coalesce(sum(bytes), 0) from documents where uploader_id = actor())
        + (select coalesce(sum(bytes), 0) from tool_files where thread_id in (select id from threads where profile_id = actor()))
        + (select coalesce(sum(octet_length(text)), 0) from events where id in (
            select id from deliveries where webhook_id in (select id from webhooks where owner_id = actor())))
        + (select coalesce(sum(octet_length(text)), 0) from messages where profile_id = actor())
        + (select coalesce(sum(octet_length(content) + pg_column_size(fields) + pg_column_size(metadata)), 0) from memories where author_id = actor()))::float8 as bytes`,
      ).bytes,
  );
}

/** Throws unless there is room for so much more. The lock makes a person's uploads count one after another. */
export async function assertRoom(tx: Transaction, bytes = 0): Promise<void> {
  const most = limitOf("FOOTNOTE_STORAGE_MB");
  if (!most) return;
  await tx`select pg_advisory_xact_lock(hashtext('storage ' || actor()))`;
  if ((await bytesStored(tx)) + bytes > most * MB)
    throw limitReached(
      `This would take you past your ${most.toLocaleString("en")} MB of storage. Delete some documents or threads first.`,
      3_600,
    );
}

/** For many small writes, since adding up a person's storage takes too long to do for each. */
export async function assertRoomLately(tx: Transaction, { profileId }: Actor): Promise<void> {
  const checked = singleton("storage checks", () => new LRUCache<string, true>({ max: 1_000, ttl: 1_000 }));
  if (checked.has(profileId)) return;
  await assertRoom(tx);
  checked.set(profileId, true);
}

export type Allowances = Record<"tokens" | "bytes", { used: number; limit: number | null }>;

export function readAllowances(actor: Actor): Promise<Allowances> {
  return asActor(actor, async (tx) => ({
    tokens: { used: await tokensToday(tx), limit: limitOf("FOOTNOTE_DAILY_TOKENS") || null },
    bytes: { used: await bytesStored(tx), limit: limitOf("FOOTNOTE_STORAGE_MB") * MB || null },
  }));
}
