import { route } from "@/app/api/_http/route";
import { searchThread } from "@/lib/turn/evidence/thread-search";

export const POST = route<"id">(async (actor, { params, body }) => searchThread(actor, params.id, await body()), {
  reads: true,
});
