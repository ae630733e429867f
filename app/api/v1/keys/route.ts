import { route } from "@/app/api/_http/route";
import { createKey, listKeys } from "@/lib/access/keys";
import { paged } from "@/lib/paging";

export const GET = route(async (actor, { query }) => paged("keys", await listKeys(actor), query));
export const POST = route(async (actor, { body }) => createKey(actor, await body()));
