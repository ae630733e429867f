import { randomUUID } from "node:crypto";
import postgres from "postgres";
import { z } from "zod";
import { type Actor, asActor, asServer, only, type Transaction } from "@/lib/db/client";
import { isId, parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { oneLine } from "@/lib/text";

export interface Profile {
  id: string;
  name: string;
  tone: string;
  instructions: string;
  memoryPaused: boolean;
  /** How long an unused thread or memory is kept. Null is for ever. */
  keepThreadsDays: number | null;
  keepMemoriesDays: number | null;
}

export type ProfileName = Pick<Profile, "id" | "name">;

export const retentionDays = z.number().int().min(1).max(36_500).nullable();

export const profileFields = z.object({
  name: textSchema(80).transform(oneLine),
  tone: textSchema(200, 0),
  instructions: textSchema(LIMITS.instructionCharacters, 0),
  memoryPaused: z.boolean(),
  keepThreadsDays: retentionDays,
  keepMemoriesDays: retentionDays,
});

export function createProfile(input: unknown): Promise<ProfileName> {
  const { name, tone = "", instructions = "" } = parseInput(profileFields.partial().required({ name: true }), input);
  const id = randomUUID();
  return asActor({ profileId: id }, async (tx) => {
    await tx`insert into profiles (id, name, tone, instructions) values (${id}, ${name}, ${tone}, ${instructions})`;
    await tx`insert into spaces (id, kind, name, owner_id) values (${id}, 'personal', 'Personal', ${id})`;
    await tx`insert into memberships (profile_id, space_id, role) values (${id}, ${id}, 'admin')`;
    return { id, name };
  });
}

/** By key, and never by similarity: standing instructions apply to every turn. */
export async function readProfile(tx: Transaction): Promise<Profile> {
  return only(
    await tx<Profile[]>`
    select id, name, tone, instructions, memory_paused, keep_threads_days, keep_memories_days from profiles where id = actor()`,
  );
}

export function getProfile(actor: Actor): Promise<Profile> {
  return asActor(actor, readProfile);
}

export function updateProfile(actor: Actor, input: unknown): Promise<Profile> {
  const changes = Object.entries(parseInput(profileFields.partial(), input)).filter(([, value]) => value !== undefined);
  return asActor(actor, async (tx) => {
    const columns = Object.fromEntries(changes.map(([name, value]) => [postgres.fromCamel(name), value]));
    if (changes.length) await tx`update profiles set ${tx(columns)} where id = actor()`;
    return readProfile(tx);
  });
}

/** For the switcher: in local mode, everyone who can reach Footnote may be any profile. */
export function listProfiles(): Promise<ProfileName[]> {
  return asServer((tx) => tx<ProfileName[]>`select id, name from profiles order by created_at`).then((rows) => [
    ...rows,
  ]);
}

export async function findActor(profileId: unknown): Promise<Actor | undefined> {
  if (!isId(profileId)) return undefined;
  const [actor] = await asServer((tx) => tx<Actor[]>`select id as profile_id from profiles where id = ${profileId}`);
  return actor;
}
