import { route } from "@/app/api/_http/route";
import { recall } from "@/lib/memory/recall/recall";

export const POST = route(async (actor, { body }) => ({ hits: await recall(actor, await body()) }), {
  ofSpace: true,
  reads: true,
});
