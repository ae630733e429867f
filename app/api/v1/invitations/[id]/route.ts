import { route } from "@/app/api/_http/route";
import { answerInvitation } from "@/lib/access/invitations";

export const POST = route<"id">(async (actor, { params, body }) => answerInvitation(actor, params.id, await body()));
