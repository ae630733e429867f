import { z } from "zod";
import { route } from "@/app/api/_http/route";
import { streamOf } from "@/app/api/_http/run-reply";
import { assertRun, followRun } from "@/lib/chat/runs/follow";
import { parseInput } from "@/lib/input";

const range = z.object({
  from: z.coerce.number().int().min(0).max(1e9).default(0),
  seconds: z.coerce.number().min(0).max(3_600).default(3_600),
});

export const GET = route<"id">(async (actor, { params, query }) => {
  const { from, seconds } = parseInput(range, query);
  await assertRun(actor, params.id);
  return streamOf(followRun(actor, params.id, from, seconds * 1000));
});
