import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { lockFolder } from "@/lib/db/embedded/folder-lock";
import { logError, messageOf } from "@/lib/errors";
import type { LoadStatus } from "@/lib/models/local/protocol";
import { installRuntime } from "@/lib/models/local/runtime";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { assertRoom, fetchFile, type HubFile, locate, sizeOnDisk } from "./hub";
import { findOnDisk, folderOf, type ModelSource, modelSource, PARTIAL } from "./model-file";

export interface DownloadOffer {
  model: string;
  /** Known beforehand only of the default model. */
  bytes?: number;
}

interface Download {
  controller: AbortController;
  ended: Promise<void>;
  file?: HubFile;
  error?: string;
}

const state = (): { download?: Download; resumed?: boolean } => singleton("model download", () => ({}));

async function carryOut(repository: string, source: ModelSource, download: Omit<Download, "ended">): Promise<void> {
  const { signal } = download.controller;
  download.file = await locate(repository, source, signal);
  await assertRoom(download.file);
  await installRuntime("node-llama-cpp");
  // Another web that shares the folder may be at it already.
  const lock = (): (() => void) | undefined => lockFolder(folderOf(repository), "download", 0);
  let release = lock();
  for (; !release; release = lock()) await sleep(1_000, undefined, { signal });
  try {
    if (!findOnDisk(source)) await fetchFile(download.file, signal);
  } finally {
    release();
  }
}

/** Sets the download going in the background, unless it is under way or done. */
export function startDownload(): void {
  const source = modelSource();
  const current = state();
  if (!source.repository || findOnDisk(source) || (current.download && !current.download.error)) return;
  const download: Download = { controller: new AbortController(), ended: Promise.resolve() };
  current.download = download;
  download.ended = carryOut(source.repository, source, download).then(
    () => {
      current.download = undefined;
    },
    (error: unknown) => {
      download.error = messageOf(error);
      if (!download.controller.signal.aborted) logError(`${source.name} could not be downloaded`, error);
    },
  );
}

/** Once after a start: goes on with a download that was begun, or begins the one that MODEL_PROVIDER asks for. */
export function resumeDownload(): void {
  if (state().resumed) return;
  state().resumed = true;
  if (settings().MODEL_PROVIDER === "builtin" || findOnDisk(modelSource(), PARTIAL)) startDownload();
}

/** Stops the download, and deletes what there is of it. */
export async function cancelDownload(): Promise<void> {
  const { download } = state();
  download?.controller.abort();
  await download?.ended;
  state().download = undefined;
  const partial = findOnDisk(modelSource(), PARTIAL);
  if (partial) await rm(partial, { force: true });
}

export function downloadStatus(model: string): LoadStatus | undefined {
  const { download } = state();
  if (!download) return undefined;
  const { file, error } = download;
  if (error) return { state: "failed", model, error };
  return { state: "loading", model, downloaded: file ? sizeOnDisk(file.path + PARTIAL) / file.bytes : 0 };
}

export function downloadOffer(): DownloadOffer | undefined {
  const source = modelSource();
  if (!source.repository || findOnDisk(source)) return undefined;
  return { model: source.name, bytes: state().download?.file?.bytes ?? source.bytes };
}
