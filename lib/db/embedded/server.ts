import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { logError } from "@/lib/errors";
import { Bridge } from "./bridge";
import { openEngine } from "./engine";
import { lockFolder } from "./folder-lock";
import { scrub } from "./scrubber";
import { analyseGrown, keepUp } from "./upkeep";

const UPKEEP_INTERVAL_MS = 60_000;
const GROWTH_INTERVAL_MS = 1_000;

export interface EmbeddedServer {
  bridge: Bridge;
  close(): Promise<void>;
}

/** `socketPath` must be in a folder that only this user can enter: the bridge has no authentication. */
export async function startEmbeddedServer(
  dataDir: string,
  socketPath: string,
  onFatal: (error: unknown) => never,
): Promise<EmbeddedServer> {
  // The database process of a launcher that was killed may still be closing.
  if (!lockFolder(dataDir, "database", 15_000)) throw new Error(`another process has the database in ${dataDir} open`);

  const engine = await openEngine(join(dataDir, "postgres"), onFatal);
  const { rows } = await engine.query<{ server_version: string }>("show server_version");
  const bridge = new Bridge(engine, rows[0]?.server_version ?? "");

  if (process.platform !== "win32") rmSync(socketPath, { force: true });
  const server = createServer((socket) => void bridge.serve(socket)).listen(socketPath);
  await once(server, "listening");
  // A chore that is still waiting for its turn is not queued again.
  const every = (interval: number, chore: (bridge: Bridge) => Promise<void>): NodeJS.Timeout => {
    const timer = setTimeout(async () => {
      await chore(bridge).catch((error) => logError("database upkeep", error));
      timer.refresh();
    }, interval);
    return timer;
  };
  const chores = [every(UPKEEP_INTERVAL_MS, keepUp), every(GROWTH_INTERVAL_MS, analyseGrown)];

  let scrubbing: NodeJS.Timeout;
  const scrubAfter = (pause: number): void => {
    scrubbing = setTimeout(async () => {
      const next = await scrub(bridge).catch((error) => logError("clearing deleted text from disk", error));
      scrubAfter(next ?? UPKEEP_INTERVAL_MS);
    }, pause);
  };
  scrubAfter(0);

  return {
    bridge,
    async close() {
      for (const timer of chores) clearTimeout(timer);
      clearTimeout(scrubbing);
      server.close();
      await bridge.exclusively(() => engine.close());
    },
  };
}
