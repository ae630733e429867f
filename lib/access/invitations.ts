import { z } from "zod";
import { type Actor, asActor, only, type Transaction, withServerRole } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { emailSchema, parseId, parseInput } from "@/lib/input";
import { hasAccounts } from "@/lib/settings";
import { audit } from "./audit";
import { findActor } from "./profiles";
import { assertAdministers, assertAdministrator } from "./rights";
import { ROLES, type Role, type Space } from "./spaces";

/** An invitation names an address, or in local mode a profile. It waits on their Spaces page: Footnote sends no mail. */

export interface SentInvitation {
  id: string;
  /** An address, or a profile's name. */
  to: string;
  role: Role;
  expiresAt: Date;
}

export type ReceivedInvitation = Pick<Space, "id" | "name" | "kind" | "role"> & { inviter: string | null };

/** A space's invitations are its admins'. Those to the server alone, with no space, are the administrators'. */
function managing<Result>(
  actor: Actor,
  id: string | null,
  work: (tx: Transaction, spaceId: string | null) => Promise<Result>,
): Promise<Result> {
  return asActor(actor, async (tx) => {
    if (id !== null) return work(tx, await assertAdministers(tx, id));
    assertAdministrator(actor);
    return withServerRole(tx, () => work(tx, null));
  });
}

export const newInvitation = z.object({
  email: emailSchema.optional(),
  profileId: z.string().optional(),
  role: z.enum(ROLES).default("member"),
});

export async function invite(actor: Actor, id: string | null, input: unknown): Promise<{ id: string }> {
  const { role, ...given } = parseInput(newInvitation, input);
  const email = (hasAccounts() && given.email) || null;
  const inviteeId = (await findActor(given.profileId))?.profileId ?? null;
  return managing(actor, id, async (tx, spaceId) => {
    if (!email && !(inviteeId && spaceId))
      throw new FootnoteError(
        "invalid_request",
        hasAccounts() ? "email: is required" : "profileId: must be a profile's id",
      );
    const members = await tx`
      select from memberships join fellows on id = profile_id where space_id = ${spaceId} and (id = ${inviteeId} or email = ${email})`;
    if (members.count) throw new FootnoteError("conflict", "They are a member already.");
    await audit(tx, actor, "member.invited", {
      spaceId,
      personId: inviteeId,
      details: { email, role: spaceId && role },
    });
    return only(
      await tx<{ id: string }[]>`
      insert into invitations as i (space_id, role, email, invitee_id, admits)
      values (${spaceId}, ${role}, ${email}, ${inviteeId}, ${Boolean(actor.administrator)})
      on conflict (space_id, email, invitee_id) do update
        set role = excluded.role, inviter_id = excluded.inviter_id, admits = excluded.admits, expires_at = excluded.expires_at
      returning id`,
    );
  });
}

export function listSent(actor: Actor, id: string | null): Promise<SentInvitation[]> {
  return managing(actor, id, async (tx, spaceId) => [
    ...(await withServerRole(
      tx,
      () => tx<SentInvitation[]>`
      select id, coalesce(email, (select name from profiles where id = invitee_id)) as "to", role, expires_at
      from invitations where space_id is not distinct from ${spaceId} and expires_at > now() order by expires_at`,
    )),
  ]);
}

export function uninvite(actor: Actor, id: string | null, invitationId: string): Promise<void> {
  return managing(actor, id, async (tx, spaceId) => {
    const [gone] = await tx<{ email: string | null; inviteeId: string | null }[]>`
      delete from invitations where id = ${parseId(invitationId, "invitation")} and space_id is not distinct from ${spaceId} returning email, invitee_id`;
    if (!gone) throw notFound("invitation");
    await audit(tx, actor, "member.uninvited", { spaceId, personId: gone.inviteeId, details: { email: gone.email } });
  });
}

export function listReceived(actor: Actor): Promise<ReceivedInvitation[]> {
  return asActor(actor, async (tx) => [
    ...(await tx<ReceivedInvitation[]>`select id, name, kind, role, inviter from received_invitations order by name`),
  ]);
}

export const invitationAnswer = z.object({ accept: z.boolean() });

export function answerInvitation(actor: Actor, id: string, input: unknown): Promise<{ spaceId: string }> {
  const { accept } = parseInput(invitationAnswer, input);
  return asActor(actor, async (tx) => {
    const { spaceId } = only(
      await tx<
        { spaceId: string | null }[]
      >`select answer_invitation(${parseId(id, "invitation")}, ${accept}) as space_id`,
    );
    if (!spaceId) throw notFound("invitation");
    await audit(tx, actor, accept ? "member.joined" : "member.declined", { spaceId });
    return { spaceId };
  });
}
