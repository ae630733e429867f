import { join } from "node:path";
import { startEmbeddedServer } from "@/lib/db/embedded/server";
import { logError } from "@/lib/errors";
import { stopWithParent, tellParent } from "@/lib/programs";
import { settings } from "@/lib/settings";
import { startLogging } from "@/lib/telemetry/json-log";

function exitOnFatal(error: unknown): never {
  logError("the database hit a fatal error", error);
  process.exit(1);
}

startLogging("database");
const { FOOTNOTE_DATA_DIR, FOOTNOTE_DB_SOCKET = join(FOOTNOTE_DATA_DIR, "socket") } = settings();
const starting = startEmbeddedServer(FOOTNOTE_DATA_DIR, FOOTNOTE_DB_SOCKET, exitOnFatal).catch(exitOnFatal);
stopWithParent(async () => (await starting).close());
await starting;
tellParent("ready");
