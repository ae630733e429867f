import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findProgram } from "./find-program";
import type { Limits } from "./limits";

/** The one place where a scene can write. */
export const SCENE_FOLDER = "/scene";

export interface Sandbox {
  bubblewrap: string;
  /** The options that this version knows. Ubuntu 22.04's lacks `--size` and `--disable-userns`. */
  options: string[];
  /** From `viewOf`. */
  view: string[];
}

export async function findBubblewrap(): Promise<Omit<Sandbox, "view"> | undefined> {
  const bubblewrap = await findProgram("bwrap");
  if (!bubblewrap) return undefined;
  const { stdout } = await promisify(execFile)(bubblewrap, ["--help"], { timeout: 20_000 });
  return { bubblewrap, options: stdout.match(/--[a-z-]+/g) ?? [] };
}

export function sandboxArguments({ options, view }: Sandbox, limits: Limits): string[] {
  const ifKnown = (option: string, ...values: string[]): string[] =>
    options.includes(option) ? [option, ...values] : [];
  return [
    // --unshare-all alone goes on without a user namespace if it cannot have one.
    ["--unshare-all", "--unshare-user", ...ifKnown("--disable-userns")],
    ["--cap-drop", "ALL", "--new-session", "--die-with-parent", "--hostname", "sandbox"],
    ["--proc", "/proc", "--dev", "/dev"],
    view,
    [...ifKnown("--size", String(limits.folderBytes)), "--tmpfs", SCENE_FOLDER, "--chdir", SCENE_FOLDER],
    // The root and /dev are otherwise writable, with room for half of the machine's memory.
    ["/", "/dev", "/proc"].flatMap((path) => ["--remount-ro", path]),
  ].flat();
}
