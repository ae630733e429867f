import { route } from "@/app/api/_http/route";
import { changeForAll } from "@/lib/lifecycle/administration";
import { switchTool, viewTools } from "@/lib/tools/overview";

export const GET = route(() => viewTools(), { administrator: true });
export const PATCH = route((actor, { body }) => changeForAll(actor, "tools", async () => switchTool(await body())));
