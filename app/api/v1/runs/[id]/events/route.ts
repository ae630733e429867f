import { route } from "@/app/api/_http/route";
import { streamOf } from "@/app/api/_http/run-reply";
import { assertRun, eventRange, followRun } from "@/lib/chat/runs/follow";
import { parseInput } from "@/lib/input";

export const GET = route<"id">(async (actor, { params, query }) => {
  const { from, seconds } = parseInput(eventRange, query);
  await assertRun(actor, params.id);
  return streamOf(followRun(actor, params.id, from, seconds * 1000));
});
