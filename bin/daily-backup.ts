import { logError } from "@/lib/errors";
import { newBackupPath } from "@/lib/lifecycle/backup/folder";
import { log } from "@/lib/log";
import { stopWithParent } from "@/lib/programs";
import { startLogging } from "@/lib/telemetry/json-log";
import { backUp } from "./backup";

startLogging("backup");
stopWithParent();
try {
  await backUp(newBackupPath("daily"), { automatic: true });
  log("info", "daily backup");
} catch (error) {
  logError("daily backup", error);
}
process.exit(0);
