import { route, withIdempotencyKey } from "@/app/api/_http/route";
import { runReply } from "@/app/api/_http/run-reply";
import { sendMessage } from "@/lib/modes/turns";

export const POST = route<"id">(async (actor, call) =>
  runReply(call.request, actor, await sendMessage(actor, call.params.id, await withIdempotencyKey(call))),
);
