import { route } from "@/app/api/_http/route";
import { changeForAll } from "@/lib/lifecycle/administration";
import { setModelWindow } from "@/lib/lifecycle/model-settings";

export const PUT = route((actor, { body }) =>
  changeForAll(actor, "model window", async () => setModelWindow(await body())),
);
