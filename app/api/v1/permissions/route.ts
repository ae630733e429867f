import { route } from "@/app/api/_http/route";
import { paged } from "@/lib/paging";
import { listPermissions } from "@/lib/runs/permissions";

export const GET = route(async (actor, { query }) => paged("permissions", await listPermissions(actor), query));
