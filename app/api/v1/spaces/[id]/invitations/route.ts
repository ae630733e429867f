import { route } from "@/app/api/_http/route";
import { invite, listSent } from "@/lib/access/invitations";

export const GET = route<"id">(async (actor, { params }) => ({ invitations: await listSent(actor, params.id) }));
export const POST = route<"id">(async (actor, { params, body }) => invite(actor, params.id, await body()));
