import { route } from "@/app/api/_http/route";
import { switchBranch } from "@/lib/runs/branches";

export const POST = route<"id">(
  async (actor, { params, body }) => void (await switchBranch(actor, params.id, await body())),
);
