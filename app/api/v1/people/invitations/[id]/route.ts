import { route } from "@/app/api/_http/route";
import { uninvite } from "@/lib/access/invitations";

export const DELETE = route<"id">((actor, { params }) => uninvite(actor, null, params.id));
