import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** How commands find the server that is running on a data folder. */

const pathIn = (dataDir: string): string => join(dataDir, "address");

/** Returns the function that withdraws it. */
export function publishAddress(dataDir: string, url: string): () => void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(pathIn(dataDir), JSON.stringify({ url, pid: process.pid }), { mode: 0o600 });
  } catch {} // with an outside database, the folder need not be writable
  return () => findAddress(dataDir) === url && rmSync(pathIn(dataDir), { force: true });
}

/** A crash leaves the file behind, so its process must be alive. */
export function findAddress(dataDir: string): string | undefined {
  try {
    const { url, pid } = JSON.parse(readFileSync(pathIn(dataDir), "utf8"));
    process.kill(pid, 0);
    return url;
  } catch {
    return undefined;
  }
}
