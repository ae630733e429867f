import { existsSync, fstatSync, fsyncSync, renameSync, rmSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { systemCodeOf } from "@/lib/errors";

/** The parts of PGlite's Emscripten module that the remedies below reach into. Its version is pinned for their sake. */
interface Internals {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number; isWrite: boolean }) => number } };
  _PostgresMainLoopOnce: () => void;
}

/** The status with which an ordinary SQL error unwinds Postgres's main loop. */
const ORDINARY_ERROR = 100;

const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== "-F"), // -F turns fsync off
  ...["wal_sync_method=fsync", "wal_recycle=off", "timezone=UTC"].flatMap((setting) => ["-c", setting]),
];

/** Emscripten's file system has no fsync, so without this a commit would only ever reach the page cache. */
function syncCommits(internals: Internals): void {
  internals.NODEFS.stream_ops.fsync = ({ nfd, isWrite }) => {
    try {
      if (nfd !== undefined) fsyncSync(nfd);
    } catch (error) {
      // Postgres also syncs directories, and files that it has opened to read. Windows refuses both, and needs neither.
      if (systemCodeOf(error) !== "EPERM" || (isWrite && !fstatSync(nfd ?? -1).isDirectory())) throw error;
    }
    return 0;
  };
}

/** PGlite swallows a fatal error and then hangs every client. */
function reportFatalErrors(internals: Internals, onFatal: (error: unknown) => never): void {
  const step = internals._PostgresMainLoopOnce;
  internals._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number }).status !== ORDINARY_ERROR) onFatal(error);
      throw error;
    }
  };
}

/** Built aside and moved into place, so that a first start that is killed leaves no half-made database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, folder);
}

/** The caller must hold the folder's lock: two processes on one folder corrupt it silently. */
export async function openEngine(folder: string, onFatal: (error: unknown) => never): Promise<PGlite> {
  if (!existsSync(folder)) await create(folder);
  const engine = await PGlite.create(folder, { extensions: { vector }, startParams: START_PARAMS });
  const internals = engine.Module as unknown as Internals;
  syncCommits(internals);
  reportFatalErrors(internals, onFatal);
  return engine;
}
