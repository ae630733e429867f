import { route } from "@/app/api/_http/route";
import { setDefaultModel } from "@/lib/lifecycle/connections";

export const PUT = route(async (_actor, { body }) => setDefaultModel(await body()));
