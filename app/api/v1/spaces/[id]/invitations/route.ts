import { route } from "@/app/api/_http/route";
import { invite, listSent } from "@/lib/access/invitations";
import { paged } from "@/lib/paging";

export const GET = route<"id">(async (actor, { params, query }) =>
  paged("invitations", await listSent(actor, params.id), query),
);
export const POST = route<"id">(async (actor, { params, body }) => invite(actor, params.id, await body()));
