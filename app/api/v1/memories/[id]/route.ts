import { memoryJson } from "@/app/api/_http/memory-json";
import { route } from "@/app/api/_http/route";
import { forgetMemory } from "@/lib/memory/forget";
import { editMemory, getMemory } from "@/lib/memory/memories";

export const GET = route<"id">(
  async (actor, { params }) => {
    const { history, ...memory } = await getMemory(actor, params.id);
    return { ...memoryJson(memory), history: history.map(memoryJson) };
  },
  { ofSpace: true },
);
export const PATCH = route<"id">(
  async (actor, { params, body }) => memoryJson(await editMemory(actor, params.id, await body())),
  { ofSpace: true },
);
export const DELETE = route<"id">((actor, { params, query }) => forgetMemory(actor, params.id, query), {
  ofSpace: true,
});
