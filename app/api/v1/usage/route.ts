import { route } from "@/app/api/_http/route";
import { readUsage } from "@/lib/models/usage";

export const GET = route(async (actor, { query }) => ({ usage: await readUsage(actor, query) }));
