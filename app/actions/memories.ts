"use server";

import { forgetMemory, type Reach, reachOfForgetting, undoMemory } from "@/lib/memory/forget";
import type { Kept } from "@/lib/memory/keeper";
import { addMemory, editMemory, type Memory } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import type { Hit, RecallType } from "@/lib/memory/recall/recallable";
import { asPerson, type Result } from "./result";

export async function addMemoryAction(memory: object): Promise<Result<Kept>> {
  return asPerson((actor) => addMemory(actor, memory));
}

export async function editMemoryAction(id: string, changes: object): Promise<Result<Memory>> {
  return asPerson((actor) => editMemory(actor, id, changes));
}

export async function forgetMemoryAction(
  id: string,
  messages: "keep" | "delete",
  copies?: "keep" | "forget",
): Promise<Result<void>> {
  return asPerson((actor) => forgetMemory(actor, id, { messages, copies }));
}

export async function reachOfForgettingAction(id: string): Promise<Result<Reach>> {
  return asPerson((actor) => reachOfForgetting(actor, id));
}

export async function undoMemoryAction(id: string): Promise<Result<void>> {
  return asPerson((actor) => undoMemory(actor, id));
}

export async function recallAction(query: string, type: RecallType, spaceId: string): Promise<Result<Hit[]>> {
  return asPerson((actor) => recall(actor, { query, types: [type], spaceIds: [spaceId] }));
}
