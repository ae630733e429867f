import { route } from "@/app/api/_http/route";
import { stopRun } from "@/lib/chat/turns";

export const POST = route<"id">((actor, { params }) => stopRun(actor, params.id));
