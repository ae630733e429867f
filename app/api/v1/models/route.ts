import { openRoute } from "@/app/api/_http/route";
import { requestActor } from "@/app/identity";
import { countRequest } from "@/lib/access/allowances";
import { parseInput } from "@/lib/input";
import { choiceSchema } from "@/lib/models/choose";
import { modelStatus } from "@/lib/models/status";
import { hasAccounts } from "@/lib/settings";

export const GET = openRoute(async ({ request, query }) => {
  // In local mode the first screen shows this, before there is anyone to ask.
  if (hasAccounts()) await countRequest(await requestActor(request));
  return modelStatus(query.provider ? { ...parseInput(choiceSchema, query), moved: query.moved === "true" } : null);
});
