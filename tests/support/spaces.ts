import { answerInvitation, invite } from "@/lib/access/invitations";
import { createSpace } from "@/lib/access/spaces";
import { newActor } from "./in-process";

export async function join(admin, spaceId, actor, role = "member") {
  const { id } = await invite(admin, spaceId, { profileId: actor.profileId, role });
  await answerInvitation(actor, id, { accept: true });
  return actor;
}

/** A space with Ada as its admin and Bo in it. */
export async function newTeam(role = "member", kind = "team") {
  const ada = await newActor("Ada");
  const { id: spaceId } = await createSpace(ada, { name: "Harbour", kind });
  return { spaceId, ada, bo: await join(ada, spaceId, await newActor("Bo"), role) };
}
