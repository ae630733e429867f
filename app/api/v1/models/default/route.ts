import { route } from "@/app/api/_http/route";
import { changeForAll } from "@/lib/lifecycle/administration";
import { setDefaultModel } from "@/lib/lifecycle/model-settings";

export const PUT = route((actor, { body }) =>
  changeForAll(actor, "default model", async () => setDefaultModel(await body())),
);
