import { createHash } from "node:crypto";
import type { Transaction } from "@/lib/db/client";
import { claimOf } from "./claims";
import { fingerprintOf } from "./words";

/** A forgotten memory leaves its id and a hash, by which an archive or an old message that would bring it back is known. */

/** The same for all wordings of a fact that the rules can read. */
function digestOf(spaceId: string, content: string): string {
  const claim = claimOf({ content });
  const fact = claim ? `${claim.slot}=${claim.value}` : fingerprintOf(content);
  return createHash("sha256").update(`${spaceId} ${fact}`).digest("base64url");
}

export async function leaveTombstones(
  tx: Transaction,
  memories: { id: string; spaceId: string; content: string }[],
): Promise<void> {
  const rows = memories.map(({ id, spaceId, content }) => ({
    memory_id: id,
    space_id: spaceId,
    digest: digestOf(spaceId, content),
  }));
  await tx`insert into tombstones ${tx(rows)} on conflict (memory_id) do update set forgotten_at = clock_timestamp()`;
}

/** When a statement was forgotten, if that has happened since it was said. */
export async function forgottenSince(
  tx: Transaction,
  spaceId: string,
  { id, content, saidAt }: { id?: string; content: string; saidAt: Date },
): Promise<Date | undefined> {
  const [tombstone] = await tx<{ forgottenAt: Date }[]>`
    select forgotten_at from tombstones where memory_id = ${id ?? null}
      or (space_id = ${spaceId} and digest = ${digestOf(spaceId, content)} and forgotten_at >= ${saidAt})`;
  return tombstone?.forgottenAt;
}
