import { route } from "@/app/api/_http/route";
import { listPeople } from "@/lib/access/accounts/people";
import { paged } from "@/lib/paging";

export const GET = route(async (actor, { query }) => paged("people", await listPeople(actor), query));
