import { openRoute } from "@/app/api/_http/route";
import { createProfile, listProfiles } from "@/lib/access/profiles";

export const GET = openRoute(async () => ({ profiles: await listProfiles() }));
export const POST = openRoute(async ({ body }) => createProfile(await body()));
