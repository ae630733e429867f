import { audit } from "@/lib/access/audit";
import { assertAdministrator } from "@/lib/access/rights";
import { type Actor, asActor } from "@/lib/db/client";

/** Changes something that serves everyone, and records who did. */
export async function changeForAll<Result>(actor: Actor, what: string, change: () => Promise<Result>): Promise<Result> {
  assertAdministrator(actor);
  const result = await change();
  await asActor(actor, (tx) => audit(tx, actor, "settings.changed", { details: { what } }));
  return result;
}
