import { route } from "@/app/api/_http/route";
import { changeForAll } from "@/lib/lifecycle/administration";
import { downloadBuiltinModel } from "@/lib/lifecycle/model-settings";
import { cancelDownload } from "@/lib/models/builtin/download";

export const POST = route((actor) => changeForAll(actor, "built-in model", async () => downloadBuiltinModel()));
export const DELETE = route((actor) => changeForAll(actor, "built-in model", cancelDownload));
