import { type Actor, asActor, type Transaction } from "@/lib/db/client";

/** The zone that the request named, or else the profile's. With neither it is undefined, and the server's applies. */
export async function readTimeZone(tx: Transaction, actor?: Actor): Promise<string | undefined> {
  if (actor?.timeZone) return actor.timeZone;
  const [profile] = await tx<{ timeZone: string | null }[]>`select time_zone from profiles where id = actor()`;
  return profile?.timeZone ?? undefined;
}

/** Keeps the zone that a request named, for the jobs that follow it. A narrowed key changes no profile. */
export async function keepTimeZone(actor: Actor, timeZone: string): Promise<void> {
  if (actor.key?.readOnly || actor.key?.spaceId) return;
  await asActor(
    actor,
    (tx) =>
      tx`update profiles set time_zone = ${timeZone} where id = actor() and time_zone is distinct from ${timeZone}`,
  );
}
