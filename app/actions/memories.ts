"use server";

import type { Actor } from "@/app/identity";
import { forgetMemory } from "@/lib/memory/forget";
import { addMemory, editMemory, listMemories, type Memory } from "@/lib/memory/memories";
import { asPerson, type Result } from "./result";

/** One change can supersede another memory, so each returns the whole list. */
function changing(change: (actor: Actor) => Promise<unknown>): Promise<Result<Memory[]>> {
  return asPerson(async (actor) => {
    await change(actor);
    return listMemories(actor, { status: "all" });
  });
}

export async function addMemoryAction(content: string): Promise<Result<Memory[]>> {
  return changing((actor) => addMemory(actor, { content }));
}

export async function editMemoryAction(id: string, content: string): Promise<Result<Memory[]>> {
  return changing((actor) => editMemory(actor, id, { content }));
}

export async function forgetMemoryAction(id: string): Promise<Result<Memory[]>> {
  return changing((actor) => forgetMemory(actor, id));
}
