import { route, withIdempotencyKey } from "@/app/api/_http/route";
import { listThreads } from "@/lib/threads/listing";
import { createThread } from "@/lib/threads/threads";

export const GET = route(async (actor, { query, request }) => ({
  threads: await listThreads(actor, query, request.signal),
}));
export const POST = route(async (actor, call) => createThread(actor, await withIdempotencyKey(call)));
