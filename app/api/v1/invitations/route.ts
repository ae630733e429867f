import { route } from "@/app/api/_http/route";
import { listReceived } from "@/lib/access/invitations";

export const GET = route(async (actor) => ({ invitations: await listReceived(actor) }));
