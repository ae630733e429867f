import { memoryJson } from "@/app/api/_http/memory-json";
import { route } from "@/app/api/_http/route";
import { addMemory, pageMemories } from "@/lib/memory/memories";

export const GET = route(
  async (actor, { query }) => {
    const { memories, nextOffset } = await pageMemories(actor, query);
    return { memories: memories.map(memoryJson), nextOffset };
  },
  { ofSpace: true },
);
export const POST = route(async (actor, { body }) => addMemory(actor, await body()), { ofSpace: true });
