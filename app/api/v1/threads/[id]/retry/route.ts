import { route } from "@/app/api/_http/route";
import { runReply } from "@/app/api/_http/run-reply";
import { retryAnswer } from "@/lib/modes/turns";

export const POST = route<"id">(async (actor, { request, params, body }) =>
  runReply(request, actor, await retryAnswer(actor, params.id, await body())),
);
