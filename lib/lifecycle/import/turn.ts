import { assertRoomLately } from "@/lib/access/allowances";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";

/** One transaction of an import. A profile's take turns, so two imports of one file cannot both find a row missing. */
export function inTurn<Result>(actor: Actor, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return asActor(actor, async (tx) => {
    await tx`select pg_advisory_xact_lock(hashtext(${`import ${actor.profileId}`}))`;
    await assertRoomLately(tx, actor);
    return work(tx);
  });
}
