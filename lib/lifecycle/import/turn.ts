import { LRUCache } from "lru-cache";
import { assertRoom } from "@/lib/access/allowances";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { singleton } from "@/lib/singleton";

/** One transaction of an import. A profile's take turns, so two imports of one file cannot both find a row missing. */
export function inTurn<Result>(actor: Actor, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return asActor(actor, async (tx) => {
    await tx`select pg_advisory_xact_lock(hashtext(${`import ${actor.profileId}`}))`;
    // Adding up a person's storage takes too long to do for every batch.
    const checked = singleton("import storage checks", () => new LRUCache<string, true>({ max: 1_000, ttl: 1_000 }));
    if (!checked.has(actor.profileId)) {
      await assertRoom(tx);
      checked.set(actor.profileId, true);
    }
    return work(tx);
  });
}
