import { once } from "node:events";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { isAbsolute, join, relative, sep } from "node:path";

const pointerIn = (dataDir: string): string => join(dataDir, "socket-path");

/** Tells other programs where the running database listens. Returns the function that withdraws this. */
export function publishSocket(dataDir: string, socket: string): () => void {
  // Relative where it can be, so that a copy of the folder does not lead to the original's database.
  const path = socket.startsWith(dataDir + sep) ? relative(dataDir, socket) : socket;
  writeFileSync(pointerIn(dataDir), path, { mode: 0o600 });
  return () => rmSync(pointerIn(dataDir), { force: true });
}

/** The socket of the Footnote that is running on a data folder, if one is. A crash leaves the pointer, so it is tried. */
export async function findSocket(dataDir: string): Promise<string | undefined> {
  try {
    const path = readFileSync(pointerIn(dataDir), "utf8");
    const socket = isAbsolute(path) ? path : join(dataDir, path);
    // Once a temporary folder has been cleared away, any user can make another of the same name.
    if (process.platform !== "win32" && statSync(socket).uid !== statSync(pointerIn(dataDir)).uid) return undefined;
    const probe = connect(socket);
    await once(probe, "connect");
    probe.destroy();
    return socket;
  } catch {
    return undefined;
  }
}
