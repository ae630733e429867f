import { route } from "@/app/api/_http/route";
import { invite, listSent } from "@/lib/access/invitations";
import { paged } from "@/lib/paging";

export const GET = route(async (actor, { query }) => paged("invitations", await listSent(actor, null), query));
export const POST = route(async (actor, { body }) => invite(actor, null, await body()));
