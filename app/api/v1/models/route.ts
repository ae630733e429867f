import { openRoute } from "@/app/api/_http/route";
import { parseInput } from "@/lib/input";
import { choiceSchema } from "@/lib/models/choose";
import { modelStatus } from "@/lib/models/status";

export const GET = openRoute(({ query }) => modelStatus(query.provider ? parseInput(choiceSchema, query) : null));
