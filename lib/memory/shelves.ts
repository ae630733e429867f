import type { Actor } from "@/lib/db/client";
import { singleton } from "@/lib/singleton";

export function dropShelves({ profileId }: Actor): void {
  const cache = singleton("recall indexes", () => new Map());
  for (const type of ["memory", "message"]) cache.delete(`${profileId} ${type}`);
}
