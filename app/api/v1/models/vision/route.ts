import { route } from "@/app/api/_http/route";
import { changeForAll } from "@/lib/lifecycle/administration";
import { setModelVision } from "@/lib/lifecycle/model-settings";

export const PUT = route((actor, { body }) =>
  changeForAll(actor, "model vision", async () => setModelVision(await body())),
);
