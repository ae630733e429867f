"use server";

import { createKey, revokeKey } from "@/lib/access/keys";
import { asPerson, type Result } from "./result";

export async function createKeyAction(key: object): Promise<Result<{ id: string; name: string; key: string }>> {
  return asPerson((actor) => createKey(actor, key));
}

export async function revokeKeyAction(id: string): Promise<Result<void>> {
  return asPerson((actor) => revokeKey(actor, id));
}
