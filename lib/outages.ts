import { statfsSync } from "node:fs";
import { singleton } from "./singleton";

/** Tells a full disk and a database that is away from other failures. */

const NO_ROOM = /^(ENOSPC|EDQUOT|53100)$/;
/** Node's, the driver's and Postgres's codes, and then node-postgres's words, which come with no code. */
const GONE = /^(CONNECT(ION)?_|ECONN|EPIPE$|ETIMEDOUT$|EHOSTUNREACH$|57P0|53300$|08\w{3}$)/;
const GONE_WORDS =
  /^(connect ENOENT|Connection terminated|timeout exceeded when trying to connect|Client .* not queryable)/;
/** The embedded database stops when it cannot make a new 16 MB file for its log. */
const LEAST_FREE_BYTES = 20 * 2 ** 20;

/** The database client names the embedded database's folder here, where that is in use. */
export const watchedDisk = (): { folder?: string } => singleton("watched disk", () => ({}));

function diskIsFull(): boolean {
  const { folder } = watchedDisk();
  if (!folder) return false;
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize < LEAST_FREE_BYTES;
  } catch {
    return false;
  }
}

/** What to tell a person, if this is an outage. */
export function outageOf(code: string, message: string): string | undefined {
  const gone = GONE.test(code) || GONE_WORDS.test(message);
  if (NO_ROOM.test(code) || ((gone || /^(XX|58)/.test(code)) && diskIsFull()))
    return "The disk that holds Footnote’s data is full. Free some space, and try again: no restart is needed.";
  return gone ? "The database is not answering. Try again in a moment." : undefined;
}
