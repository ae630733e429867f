import { reserveProfile } from "@/lib/access/accounts/people";
import { chooseProfile } from "@/lib/access/choose-profile";
import { listAllProfiles } from "@/lib/access/profiles";
import { closeDatabase } from "@/lib/db/client";
import { reachDatabase } from "@/lib/db/reach";

export async function linkProfile(email: string, { profile }: { profile?: string }): Promise<void> {
  await reachDatabase();
  const { id, name } = chooseProfile(await listAllProfiles(), profile);
  await reserveProfile(id, email);
  await closeDatabase();
  console.log(`The profile ${name} goes to ${email} when they first sign in.`);
}
