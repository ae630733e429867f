import { route } from "@/app/api/_http/route";
import { listReceived } from "@/lib/access/invitations";
import { paged } from "@/lib/paging";

export const GET = route(async (actor, { query }) => paged("invitations", await listReceived(actor), query));
