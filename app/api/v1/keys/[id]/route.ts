import { route } from "@/app/api/_http/route";
import { revokeKey } from "@/lib/access/keys";

export const DELETE = route<"id">((actor, { params }) => revokeKey(actor, params.id));
