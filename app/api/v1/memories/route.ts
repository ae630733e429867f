import { memoryJson } from "@/app/api/_http/memory-json";
import { route } from "@/app/api/_http/route";
import { addMemory, listMemories } from "@/lib/memory/memories";

export const GET = route(
  async (actor, { query }) => ({
    memories: (await listMemories(actor, query)).map(memoryJson),
  }),
  { ofSpace: true },
);
export const POST = route(async (actor, { body }) => addMemory(actor, await body()), { ofSpace: true });
