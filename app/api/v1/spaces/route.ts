import { route } from "@/app/api/_http/route";
import { createSpace, listSpaces } from "@/lib/access/spaces";
import { paged } from "@/lib/paging";

export const GET = route(async (actor, { query }) => paged("spaces", await listSpaces(actor), query), {
  ofSpace: true,
});
export const POST = route(async (actor, { body }) => createSpace(actor, await body()));
