import { route } from "@/app/api/_http/route";
import { listPeople } from "@/lib/access/accounts/people";

export const GET = route(async (actor) => ({ people: await listPeople(actor) }));
