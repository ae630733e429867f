import { openRoute } from "@/app/api/_http/route";
import { createProfile, listProfiles } from "@/lib/access/profiles";
import { paged } from "@/lib/paging";

export const GET = openRoute(async ({ query }) => paged("profiles", await listProfiles(), query));
export const POST = openRoute(async ({ body }) => createProfile(await body()));
