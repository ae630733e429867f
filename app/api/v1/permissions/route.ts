import { route } from "@/app/api/_http/route";
import { listPermissions } from "@/lib/chat/permissions";
import { paged } from "@/lib/paging";

export const GET = route(async (actor, { query }) => paged("permissions", await listPermissions(actor), query));
