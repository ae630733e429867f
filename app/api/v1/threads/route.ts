import { route } from "@/app/api/_http/route";
import { createThread, listThreads } from "@/lib/threads/threads";

export const GET = route(async (actor, { query }) => ({ threads: await listThreads(actor, query) }));
export const POST = route(async (actor, { body }) => createThread(actor, await body()));
