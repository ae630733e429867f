import { z } from "zod";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound, systemCodeOf } from "@/lib/errors";
import { parseId, parseInput, textSchema } from "@/lib/input";
import { oneLine } from "@/lib/text";
import { audit } from "./audit";
import { assertAdministers, assertReadable } from "./rights";

export const ROLES = ["admin", "member", "viewer"] as const;
export type Role = (typeof ROLES)[number];

export interface Space {
  id: string;
  kind: "personal" | "team" | "organisation";
  name: string;
  /** The actor's. */
  role: Role;
  writable: boolean;
}

export interface Member {
  id: string;
  name: string;
  email: string | null;
  role: Role;
}

const MOST_SPACES = 100;

/** The personal one first. */
export async function readSpaces(tx: Transaction): Promise<Space[]> {
  const rows = await tx<Space[]>`
    select id, kind, name, role, id in (select space_id from writable_spaces) as writable
    from spaces join memberships on space_id = id and profile_id = actor() order by kind <> 'personal', lower(name), id`;
  return [...rows];
}

export const listSpaces = (actor: Actor): Promise<Space[]> => asActor(actor, readSpaces);

async function readSpace(tx: Transaction, id: string): Promise<Space> {
  const space = (await readSpaces(tx)).find((each) => each.id === parseId(id, "space"));
  if (!space) throw notFound("space");
  return space;
}

export function getSpace(actor: Actor, id: string): Promise<Space & { members: Member[] }> {
  return asActor(actor, async (tx) => {
    const space = await readSpace(tx, id);
    const members = await tx<Member[]>`
      select id, name, email, role from memberships join fellows on id = profile_id where space_id = ${space.id} order by role, lower(name), id`;
    return { ...space, members: [...members] };
  });
}

export const spaceName = z.object({ name: textSchema(80).transform(oneLine) });
export const newSpace = spaceName.extend({ kind: z.enum(["team", "organisation"]).default("team") });

export function createSpace(actor: Actor, input: unknown): Promise<Space> {
  const { kind, name } = parseInput(newSpace, input);
  return asActor(actor, async (tx) => {
    if ((await readSpaces(tx)).length > MOST_SPACES)
      throw new FootnoteError("conflict", `You are in ${MOST_SPACES} spaces already. Leave or delete one first.`);
    const { id } = only(await tx<{ id: string }[]>`select create_space(${kind}, ${name}) as id`);
    await audit(tx, actor, "space.created", { spaceId: id, details: { kind } });
    return readSpace(tx, id);
  });
}

export function renameSpace(actor: Actor, id: string, input: unknown): Promise<Space> {
  const { name } = parseInput(spaceName, input);
  return asActor(actor, async (tx) => {
    const spaceId = await assertAdministers(tx, id);
    await tx`update spaces set name = ${name} where id = ${spaceId}`;
    await audit(tx, actor, "space.renamed", { spaceId });
    return readSpace(tx, id);
  });
}

/** A trigger refuses whatever would leave a space with no admin. */
export function explainLastAdmin(error: unknown): never {
  if (systemCodeOf(error) !== "FN001") throw error;
  throw new FootnoteError("conflict", "A space must keep an admin. Make someone else one first, or delete the space.");
}

export const roleChange = z.object({ role: z.enum(ROLES) });

export function setRole(actor: Actor, id: string, profileId: string, input: unknown): Promise<void> {
  const [{ role }, personId] = [parseInput(roleChange, input), parseId(profileId, "member")];
  return asActor(actor, async (tx) => {
    const spaceId = await assertAdministers(tx, id);
    const { count } =
      await tx`update memberships set role = ${role} where space_id = ${spaceId} and profile_id = ${personId}`;
    if (!count) throw notFound("member");
    await audit(tx, actor, "member.role-set", { spaceId, personId, details: { role } });
  }).catch(explainLastAdmin);
}

/** Removes someone, or leaves. What they shared stays, and their keys to the space go. */
export function removeMember(actor: Actor, id: string, profileId: string): Promise<void> {
  const personId = parseId(profileId, "member");
  const leaving = personId === actor.profileId;
  return asActor(actor, async (tx) => {
    const spaceId = await (leaving ? assertReadable : assertAdministers)(tx, id);
    if (spaceId === actor.profileId) throw new FootnoteError("forbidden", "Nobody can leave their personal space.");
    const { count } = await tx`delete from memberships where space_id = ${spaceId} and profile_id = ${personId}`;
    if (!count) throw notFound("member");
    await audit(tx, actor, leaving ? "member.left" : "member.removed", {
      spaceId,
      personId: leaving ? null : personId,
    });
  }).catch(explainLastAdmin);
}

export const sharing = z.object({ spaceId: z.string("is required") });
