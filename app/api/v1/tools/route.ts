import { route } from "@/app/api/_http/route";
import { switchTool, viewTools } from "@/lib/tools/overview";

export const GET = route(() => viewTools());
export const PATCH = route(async (_actor, { body }) => switchTool(await body()));
