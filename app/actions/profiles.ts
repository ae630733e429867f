"use server";

import { chooseProfile } from "@/app/identity";
import { createProfile, findActor, type Profile, updateProfile } from "@/lib/access/profiles";
import { notFound } from "@/lib/errors";
import { eraseProfile } from "@/lib/lifecycle/erasure";
import { previewRetention } from "@/lib/lifecycle/retention";
import { asPerson, attempt, type Result } from "./result";

export async function createProfileAction(name: string): Promise<Result<void>> {
  return attempt(async () => chooseProfile((await createProfile({ name })).id));
}

export async function switchProfileAction(id: string): Promise<Result<void>> {
  return attempt(async () => {
    if (!(await findActor(id))) throw notFound("profile");
    await chooseProfile(id);
  });
}

export async function updateProfileAction(changes: Partial<Omit<Profile, "id">>): Promise<Result<Profile>> {
  return asPerson((actor) => updateProfile(actor, changes));
}

export async function previewRetentionAction(days: {
  threads?: number | null;
  memories?: number | null;
}): Promise<Result<{ threads: number; memories: number }>> {
  return asPerson((actor) => previewRetention(actor, days));
}

export async function eraseProfileAction(): Promise<Result<void>> {
  return asPerson(eraseProfile);
}
