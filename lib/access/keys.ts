import { createHash, randomBytes } from "node:crypto";
import { z } from "zod";
import { type Actor, asActor, asServer, only, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput, textSchema } from "@/lib/input";
import { hasAccounts } from "@/lib/settings";
import { oneLine } from "@/lib/text";
import { audit } from "./audit";
import { assertReadable, isAdministrator } from "./rights";

export interface ApiKey {
  id: string;
  name: string;
  /** Its first characters, by which to know it. */
  prefix: string;
  spaceId: string | null;
  readOnly: boolean;
  expiresAt: Date | null;
  /** To the minute. */
  usedAt: Date | null;
  createdAt: Date;
}

export const KEY_PREFIX = "fn_";
const MOST_KEYS = 200;

/** A key has 256 random bits, so a fast hash is enough. */
const hashOf = (key: string): string => createHash("sha256").update(key).digest("hex");
const columns = (tx: Transaction) => tx`id, name, prefix, space_id, read_only, expires_at, used_at, created_at`;

export const newKey = z.object({
  name: textSchema(80).transform(oneLine),
  spaceId: z.string().nullish(),
  readOnly: z.boolean().default(false),
  expiresAt: z.iso
    .datetime({ offset: true, error: "must be a time such as 2030-01-31T00:00:00Z" })
    .transform((time) => new Date(time))
    .refine((time) => +time > Date.now() && time.getUTCFullYear() < 9999, "must be in the future, and before 9999")
    .nullish(),
});

/** The key is in this reply, and nowhere else. One that is made with a key that expires ends no later than that one. */
export function createKey(actor: Actor, input: unknown): Promise<ApiKey & { key: string }> {
  const { name, readOnly, expiresAt = null, ...scope } = parseInput(newKey, input);
  const key = KEY_PREFIX + randomBytes(32).toString("base64url");
  return asActor(actor, async (tx) => {
    const spaceId = typeof scope.spaceId === "string" ? await assertReadable(tx, scope.spaceId) : null;
    if ((await tx`select from api_keys`).count >= MOST_KEYS)
      throw new FootnoteError("conflict", `You have ${MOST_KEYS} keys already. Revoke one first.`);
    const made = only(
      await tx<ApiKey[]>`
      insert into api_keys (name, hash, prefix, space_id, read_only, parent_id, expires_at)
      values (${name}, ${hashOf(key)}, ${key.slice(0, 9)}, ${spaceId}, ${readOnly}, ${actor.key?.id ?? null},
        least(${expiresAt}::timestamptz, ${actor.key?.expiresAt ?? null}::timestamptz))
      returning ${columns(tx)}`,
    );
    await audit(tx, actor, "key.created", { spaceId, details: { id: made.id, readOnly } });
    return { ...made, key };
  });
}

export function listKeys(actor: Actor): Promise<ApiKey[]> {
  return asActor(actor, async (tx) => [
    ...(await tx<ApiKey[]>`select ${columns(tx)} from api_keys order by created_at desc`),
  ]);
}

/** The keys that were made with it go too, and theirs. */
export function revokeKey(actor: Actor, id: string): Promise<void> {
  return asActor(actor, async (tx) => {
    const keys = await tx<ApiKey[]>`
      with recursive made (id) as (
        select ${parseId(id, "key")}::uuid union select k.id from api_keys k join made on parent_id = made.id)
      delete from api_keys where id in (select id from made) returning id, space_id`;
    if (!keys.length) throw notFound("key");
    for (const key of keys) await audit(tx, actor, "key.revoked", { spaceId: key.spaceId, details: { id: key.id } });
  });
}

/** A local profile's key opens nothing once there are accounts: anyone could have made it. */
export async function actorForKey(secret: string): Promise<Actor> {
  const [found] = await asServer(
    (tx) => tx<(NonNullable<Actor["key"]> & { profileId: string; email: string | null; timeZone: string | null })[]>`
    with found as (
      select k.id, profile_id, space_id, read_only, expires_at, email, time_zone from api_keys k join profiles p on p.id = profile_id
      where hash = ${hashOf(secret)} and coalesce(expires_at > now(), true) and not suspended and (auth_id is not null) = ${hasAccounts()}),
    used as (
      update api_keys set used_at = now() where id = (select id from found) and coalesce(used_at < now() - interval '1 minute', true))
    select * from found`,
  );
  if (!found)
    throw new FootnoteError("unauthorized", "That API key is not valid. It may have expired, or been revoked.");
  const { profileId, email, timeZone, ...key } = found;
  return { profileId, key, administrator: !key.spaceId && isAdministrator(email), ...(timeZone && { timeZone }) };
}
