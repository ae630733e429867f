import { hostModel } from "@/lib/models/local/host";
import { stopWithParent } from "@/lib/programs";

stopWithParent();
process.on(
  "message",
  hostModel(JSON.parse(process.argv[2] ?? ""), (reply) => process.connected && process.send?.(reply)),
);
