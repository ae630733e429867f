import { hostModel } from "@/lib/models/local/host";
import { stopWithParent, tellParent } from "@/lib/programs";

stopWithParent();
process.on("message", hostModel(JSON.parse(process.argv[2] ?? ""), tellParent));
