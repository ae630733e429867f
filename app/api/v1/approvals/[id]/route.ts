import { route } from "@/app/api/_http/route";
import { runReply } from "@/app/api/_http/run-reply";
import { decideApproval } from "@/lib/modes/turns";

export const POST = route<"id">(async (actor, { request, params, body }) =>
  runReply(request, actor, await decideApproval(actor, params.id, await body())),
);
