import { randomUUID } from "node:crypto";
import postgres from "postgres";
import { z } from "zod";
import { type Actor, asActor, asServer, only, type Transaction } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { isId, parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { hasAccounts } from "@/lib/settings";
import { oneLine } from "@/lib/text";
import { parseTimeZone } from "@/lib/time-zones";

export interface Profile {
  id: string;
  name: string;
  tone: string;
  instructions: string;
  memoryPaused: boolean;
  /** Whether what was said to a local model may reach hosted ones through memory. Null until they have been asked. */
  memoryToHosted: boolean | null;
  /** How long an unused thread or memory is kept. Null is for ever. */
  keepThreadsDays: number | null;
  keepMemoriesDays: number | null;
  /** An IANA name, as their browser or client last gave it. Until one has, the server's applies. */
  timeZone: string | null;
}

export type ProfileName = Pick<Profile, "id" | "name">;

export const retentionDays = z.number().int().min(1).max(36_500).nullable();

export const profileFields = z.object({
  name: textSchema(80).transform(oneLine),
  tone: textSchema(200, 0),
  instructions: textSchema(LIMITS.instructionCharacters, 0),
  memoryPaused: z.boolean(),
  memoryToHosted: z.boolean().nullable(),
  keepThreadsDays: retentionDays,
  keepMemoriesDays: retentionDays,
  timeZone: z
    .string()
    .overwrite((name) => parseTimeZone(name) ?? "")
    .refine(Boolean, "must be an IANA time zone, such as Europe/Berlin")
    .nullable(),
});

export const newProfile = profileFields
  .pick({ name: true, tone: true, instructions: true })
  .partial({ tone: true, instructions: true });

export async function insertProfile(
  tx: Transaction,
  id: string,
  { name, tone = "", instructions = "" }: z.output<typeof newProfile>,
): Promise<void> {
  await tx`insert into profiles (id, name, tone, instructions) values (${id}, ${name}, ${tone}, ${instructions})`;
  await tx`insert into spaces (id, kind, name, owner_id) values (${id}, 'personal', 'Personal', ${id})`;
  await tx`insert into memberships (profile_id, space_id, role) values (${id}, ${id}, 'admin')`;
}

export function assertLocalMode(): void {
  if (hasAccounts()) throw new FootnoteError("not_found", "This server has accounts, and no profiles to choose from.");
}

export async function createProfile(input: unknown): Promise<ProfileName> {
  assertLocalMode();
  const [id, fields] = [randomUUID(), parseInput(newProfile, input)];
  await asActor({ profileId: id }, (tx) => insertProfile(tx, id, fields));
  return { id, name: fields.name };
}

/** By key, and never by similarity: standing instructions apply to every turn. */
export async function readProfile(tx: Transaction): Promise<Profile> {
  return only(
    await tx<Profile[]>`
    select id, name, tone, instructions, memory_paused, memory_to_hosted, keep_threads_days, keep_memories_days, time_zone from profiles where id = actor()`,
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

/** For commands that the server's operator runs. */
export async function listAllProfiles(): Promise<ProfileName[]> {
  return [...(await asServer((tx) => tx<ProfileName[]>`select id, name from profiles order by created_at`))];
}

/** For the switcher: in local mode, everyone who can reach Footnote may be any profile that is no account's. */
export async function listProfiles(): Promise<ProfileName[]> {
  assertLocalMode();
  return [
    ...(await asServer(
      (tx) => tx<ProfileName[]>`select id, name from profiles where auth_id is null order by created_at`,
    )),
  ];
}

/** A profile that is merely named, which counts only in local mode. */
export async function findActor(profileId: unknown): Promise<Actor | undefined> {
  if (hasAccounts() || !isId(profileId)) return undefined;
  const [actor] = await asServer(
    (tx) =>
      tx<
        Actor[]
      >`select id as profile_id, true as administrator from profiles where id = ${profileId} and auth_id is null`,
  );
  return actor;
}

/** For a list that people choose from. Those of one name are numbered in the order in which they were made. */
export function withDistinctNames(profiles: ProfileName[]): ProfileName[] {
  const namesakes = Map.groupBy(profiles, ({ name }) => name.toLowerCase());
  return profiles.map((profile) => {
    const same = namesakes.get(profile.name.toLowerCase()) ?? [];
    return same.length > 1 ? { ...profile, name: `${profile.name} (${same.indexOf(profile) + 1})` } : profile;
  });
}
