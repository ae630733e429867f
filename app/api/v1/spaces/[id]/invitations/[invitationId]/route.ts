import { route } from "@/app/api/_http/route";
import { uninvite } from "@/lib/access/invitations";

export const DELETE = route<"id" | "invitationId">((actor, { params }) =>
  uninvite(actor, params.id, params.invitationId),
);
