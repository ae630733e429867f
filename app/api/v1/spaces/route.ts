import { route } from "@/app/api/_http/route";
import { createSpace, listSpaces } from "@/lib/access/spaces";

export const GET = route(async (actor) => ({ spaces: await listSpaces(actor) }), { ofSpace: true });
export const POST = route(async (actor, { body }) => createSpace(actor, await body()));
