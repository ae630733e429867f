import { route } from "@/app/api/_http/route";
import { removeMember, setRole } from "@/lib/access/spaces";

export const PATCH = route<"id" | "profileId">(async (actor, { params, body }) =>
  setRole(actor, params.id, params.profileId, await body()),
);
export const DELETE = route<"id" | "profileId">((actor, { params }) =>
  removeMember(actor, params.id, params.profileId),
);
