import { route } from "@/app/api/_http/route";
import { runReply } from "@/app/api/_http/run-reply";
import { sendMessage } from "@/lib/modes/turns";

export const POST = route<"id">(async (actor, { request, params, body }) =>
  runReply(request, actor, await sendMessage(actor, params.id, await body())),
);
