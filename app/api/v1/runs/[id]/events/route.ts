import { route } from "@/app/api/_http/route";
import { streamOf } from "@/app/api/_http/run-reply";
import { parseInput } from "@/lib/input";
import { assertRun, eventRange, followRun } from "@/lib/runs/follow";

export const GET = route<"id">(async (actor, { params, query }) => {
  const { from, seconds } = parseInput(eventRange, query);
  await assertRun(actor, params.id);
  return streamOf(followRun(actor, params.id, from, seconds * 1000));
});
