import { memoryJson } from "@/app/api/_http/memory-json";
import { route } from "@/app/api/_http/route";
import { forgetMemory } from "@/lib/memory/forget";
import { editMemory } from "@/lib/memory/memories";

export const PATCH = route<"id">(async (actor, { params, body }) =>
  memoryJson(await editMemory(actor, params.id, await body())),
);
export const DELETE = route<"id">((actor, { params }) => forgetMemory(actor, params.id));
