import { randomUUID } from "node:crypto";
import { z } from "zod";
import { audit } from "@/lib/access/audit";
import { insertProfile } from "@/lib/access/profiles";
import { assertAdministrator, isAdministrator } from "@/lib/access/rights";
import { type Actor, asServer, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { emailSchema, parseId, parseInput } from "@/lib/input";
import { settings } from "@/lib/settings";
import { clip, oneLine, storable } from "@/lib/text";
import type { Claims } from "./tokens";

/** Which profile is an account's, and who may have one. */

interface Found {
  id: string;
  email: string;
  suspended: boolean;
}

export const notInvited = (): FootnoteError =>
  new FootnoteError(
    "forbidden",
    settings().FOOTNOTE_ADMIN_EMAILS.length
      ? "This server is for invited people. Ask an administrator to invite your address."
      : "This server is for invited people, and has no administrator yet. Its operator must set FOOTNOTE_ADMIN_EMAILS.",
  );

/** Anyone can make an account at Supabase directly, so this is asked again before one gets a profile. */
export async function mayJoin(tx: Transaction, email: string): Promise<boolean> {
  if (settings().FOOTNOTE_SIGN_UP === "open" || isAdministrator(email)) return true;
  const { count } = await tx`
    select from invitations where email = ${email} and admits and expires_at > now()
    union all select from profiles where email = ${email} and auth_id is null`;
  return count > 0;
}

async function profileFor(tx: Transaction, { sub, email, user_metadata: about }: Claims): Promise<Found> {
  const find = async (): Promise<Found | undefined> =>
    (await tx<Found[]>`select id, email, suspended from profiles where auth_id = ${sub}`)[0];
  const known = (await find()) ?? (await tx`select pg_advisory_xact_lock(hashtext(${email}))`.then(find));
  if (known) return known;
  if (!(await mayJoin(tx, email))) throw notInvited();

  const [waiting] = await tx<Found[]>`select id from profiles where email = ${email} and auth_id is null`;
  const id = waiting?.id ?? randomUUID();
  const name = clip(oneLine(storable(about?.name ?? "")) || email.replace(/@.*/, ""), 80);
  if (!waiting) await insertProfile(tx, id, { name });
  await tx`update profiles set auth_id = ${sub}, email = ${email} where id = ${id}`;
  await tx`delete from api_keys where profile_id = ${id}`; // in local mode, anyone could have made them
  await tx`delete from invitations where email = ${email} and space_id is null`;
  await audit(tx, { profileId: id }, waiting ? "account.linked" : "account.created");
  return { id, email, suspended: false };
}

/** The actor of a verified token, or nobody if its session has been signed out. A new account gets its profile here. */
export function actorForClaims(claims: Claims): Promise<Actor | undefined> {
  const { email, session_id: sessionId } = claims;
  return asServer(async (tx) => {
    const [session] = await tx<{ endedAt: Date | null }[]>`select ended_at from sessions where id = ${sessionId}`;
    if (session?.endedAt) return undefined;
    const profile = await profileFor(tx, claims);
    if (profile.suspended)
      throw new FootnoteError("forbidden", "This account has been suspended. Ask an administrator.");
    const actor = { profileId: profile.id, administrator: isAdministrator(email) };
    if (profile.email !== email) await tx`update profiles set email = ${email} where id = ${profile.id}`;
    if (!session && (await tx`insert into sessions values (${sessionId}, ${profile.id}) on conflict do nothing`).count)
      await audit(tx, actor, "account.signed-in");
    return actor;
  });
}

/** Ends a person's sessions here, without waiting for their tokens to expire. Needs the server's role. */
export async function endSessions(
  tx: Transaction,
  { profileId }: Actor,
  which: { only?: string; except?: string } = {},
): Promise<void> {
  await tx`
    update sessions set ended_at = now()
    where profile_id = ${profileId} and ended_at is null and id = coalesce(${which.only ?? null}, id) and id <> ${which.except ?? ""}`;
}

export interface Person {
  id: string;
  name: string;
  email: string;
  suspended: boolean;
  administrator: boolean;
}

export async function listPeople(actor: Actor): Promise<Person[]> {
  assertAdministrator(actor);
  const rows = await asServer(
    (tx) => tx<Person[]>`select id, name, email, suspended from profiles where auth_id is not null order by email`,
  );
  return rows.map((person) => ({ ...person, administrator: isAdministrator(person.email) }));
}

/** Where a suspended person was the last active admin, a member takes over: one who can write, before a viewer. */
async function handOver(tx: Transaction, actor: Actor, personId: string): Promise<void> {
  await tx`delete from invitations where inviter_id = ${personId}`;
  const heirs = await tx<{ spaceId: string; profileId: string }[]>`
    update memberships set role = 'admin' where role <> 'admin' and (space_id, profile_id) in (
      select distinct on (space_id) space_id, profile_id from memberships join profiles on id = profile_id
      where not suspended and space_id in (select space_id from memberships where profile_id = ${personId} and role = 'admin')
      order by space_id, role, created_at)
    returning space_id, profile_id`;
  for (const { spaceId, profileId } of heirs)
    await audit(tx, actor, "member.role-set", { spaceId, personId: profileId, details: { role: "admin" } });
}

export const suspension = z.object({ suspended: z.boolean() });

/** A suspended person keeps their data, and neither their sessions nor their keys open it. */
export function setSuspended(actor: Actor, id: string, input: unknown): Promise<void> {
  assertAdministrator(actor);
  const [{ suspended }, personId] = [parseInput(suspension, input), parseId(id, "person")];
  return asServer(async (tx) => {
    const [person] = await tx<
      Found[]
    >`update profiles set suspended = ${suspended} where id = ${personId} and auth_id is not null returning email`;
    if (!person) throw notFound("person");
    if (suspended && isAdministrator(person.email))
      throw new FootnoteError("conflict", "Take an administrator out of FOOTNOTE_ADMIN_EMAILS before suspending them.");
    if (suspended) await handOver(tx, actor, personId);
    await audit(tx, actor, suspended ? "account.suspended" : "account.restored", { personId });
  });
}

/** Gives a local profile to whoever first signs in with an address. For the server's operator. */
export function reserveProfile(id: string, address: string): Promise<void> {
  const email = parseInput(emailSchema, address);
  return asServer(async (tx) => {
    await tx`select pg_advisory_xact_lock(hashtext(${email}))`;
    if ((await tx`select from profiles where email = ${email} and id <> ${id}`).count)
      throw new FootnoteError(
        "conflict",
        `${email} has a profile already. They can erase it first, or import an export of this one.`,
      );
    if (!(await tx`update profiles set email = ${email} where id = ${id} and auth_id is null`).count)
      throw new FootnoteError("conflict", "That profile belongs to an account already.");
  });
}
