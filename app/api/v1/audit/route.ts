import { route } from "@/app/api/_http/route";
import { readAudit } from "@/lib/access/audit";

export const GET = route(async (actor, { query }) => ({ entries: await readAudit(actor, query) }));
