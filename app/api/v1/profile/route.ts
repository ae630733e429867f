import { route } from "@/app/api/_http/route";
import { getProfile, updateProfile } from "@/lib/access/profiles";
import { eraseProfile } from "@/lib/lifecycle/erasure";

export const GET = route(getProfile);
export const PATCH = route(async (actor, { body }) => updateProfile(actor, await body()));
export const DELETE = route(eraseProfile);
