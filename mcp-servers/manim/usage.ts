import { readdir, readFile, stat, statfs } from "node:fs/promises";
import type { Limits } from "./limits";
import { SCENE_FOLDER } from "./sandbox";

const field = (status: string, name: string): number =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(status)?.[1] ?? 0);

/**
 * The limit that a sandbox as a whole is over, given the host's id for its first process. The kernel's limits are not
 * enough: each new process gets the memory limit afresh, and the one on processes does not bind root. It rejects if
 * the sandbox has gone, or is half built.
 */
export async function limitPassed(pid: number, limits: Limits): Promise<keyof Limits | undefined> {
  const root = `/proc/${pid}/root`;
  // While the sandbox is built, its /proc is the host's, then an empty folder, and then the host's again. Only its own
  // has a first process on another device.
  if ((await stat(`${root}/proc/1`)).dev === (await stat("/proc")).dev) return undefined;

  const processes = (await readdir(`${root}/proc`)).filter((name) => /^\d+$/.test(name));
  if (processes.length > limits.tasks) return "tasks";
  const statuses = await Promise.all(
    processes.map((id) => readFile(`${root}/proc/${id}/status`, "utf8").catch(() => "")),
  );
  const total = (name: string): number => statuses.reduce((sum, status) => sum + field(status, name), 0);
  if (total("Threads") > limits.tasks) return "tasks";
  if (1024 * (total("RssAnon") + total("RssShmem") + total("VmSwap")) > limits.memoryBytes) return "memoryBytes";

  const folder = await statfs(`${root}${SCENE_FOLDER}`);
  if ((folder.blocks - folder.bfree) * folder.bsize > limits.folderBytes) return "folderBytes";
  return folder.files - folder.ffree > limits.files ? "files" : undefined;
}
