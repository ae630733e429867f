import { route } from "@/app/api/_http/route";
import { invite, listSent } from "@/lib/access/invitations";

export const GET = route(async (actor) => ({ invitations: await listSent(actor, null) }));
export const POST = route(async (actor, { body }) => invite(actor, null, await body()));
