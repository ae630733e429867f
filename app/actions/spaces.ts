"use server";

import { answerInvitation, invite, uninvite } from "@/lib/access/invitations";
import { createSpace, removeMember, renameSpace, type Space, setRole } from "@/lib/access/spaces";
import { shareDocument } from "@/lib/documents/upload";
import { eraseSpace } from "@/lib/lifecycle/erasure";
import { shareMemory } from "@/lib/memory/memories";
import { asPerson, type Result } from "./result";

export async function createSpaceAction(form: object): Promise<Result<Space>> {
  return asPerson((actor) => createSpace(actor, form));
}

export async function renameSpaceAction(id: string, form: object): Promise<Result<Space>> {
  return asPerson((actor) => renameSpace(actor, id, form));
}

export async function eraseSpaceAction(id: string): Promise<Result<void>> {
  return asPerson((actor) => eraseSpace(actor, id));
}

export async function setRoleAction(id: string, profileId: string, role: string): Promise<Result<void>> {
  return asPerson((actor) => setRole(actor, id, profileId, { role }));
}

export async function removeMemberAction(id: string, profileId: string): Promise<Result<void>> {
  return asPerson((actor) => removeMember(actor, id, profileId));
}

export async function inviteAction(id: string | null, form: object): Promise<Result<unknown>> {
  return asPerson((actor) => invite(actor, id, form));
}

export async function uninviteAction(id: string | null, invitationId: string): Promise<Result<void>> {
  return asPerson((actor) => uninvite(actor, id, invitationId));
}

export async function answerInvitationAction(id: string, accept: boolean): Promise<Result<unknown>> {
  return asPerson((actor) => answerInvitation(actor, id, { accept }));
}

export async function shareAction(what: "memory" | "document", id: string, spaceId: string): Promise<Result<unknown>> {
  return asPerson<unknown>((actor) => (what === "memory" ? shareMemory : shareDocument)(actor, id, { spaceId }));
}
