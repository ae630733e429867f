import { route } from "@/app/api/_http/route";
import { createKey, listKeys } from "@/lib/access/keys";

export const GET = route(async (actor) => ({ keys: await listKeys(actor) }));
export const POST = route(async (actor, { body }) => createKey(actor, await body()));
