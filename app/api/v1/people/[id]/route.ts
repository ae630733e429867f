import { route } from "@/app/api/_http/route";
import { setSuspended } from "@/lib/access/accounts/people";

export const PATCH = route<"id">(async (actor, { params, body }) => setSuspended(actor, params.id, await body()));
