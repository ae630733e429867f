import { route } from "@/app/api/_http/route";
import { listPermissions } from "@/lib/chat/permissions";

export const GET = route(async (actor) => ({ permissions: await listPermissions(actor) }));
