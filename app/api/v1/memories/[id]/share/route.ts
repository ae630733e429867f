import { route } from "@/app/api/_http/route";
import { shareMemory } from "@/lib/memory/memories";

export const POST = route<"id">(async (actor, { params, body }) => shareMemory(actor, params.id, await body()));
