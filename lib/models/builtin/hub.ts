import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { mkdir, rename, rm, statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { z } from "zod";
import { settings } from "@/lib/settings";
import { gigabytes } from "@/lib/text";
import { folderOf, type ModelSource, PARTIAL, pickFile } from "./model-file";

/** Fetching a GGUF from the hub. Errors are phrases that say what to do. */

/** The database may be on the same disk, and must not be left with nothing. */
const SPARE_BYTES = 500e6;

export interface HubFile {
  url: string;
  path: string;
  bytes: number;
  sha256?: string;
}

export const sizeOnDisk = (path: string | undefined): number =>
  (path && statSync(path, { throwIfNoEntry: false })?.size) || 0;

async function request(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error("The model hub could not be reached. Check your connection, or HF_ENDPOINT.", { cause });
  });
  if (response.status < 400) return response;
  const advice =
    response.status >= 500 || response.status === 429
      ? "Try again later."
      : `Check ${settings().CHAT_MODEL ? "CHAT_MODEL" : "HF_ENDPOINT, or run `footnote export-models`"}.`;
  throw new Error(`The model hub did not give it (status ${response.status}). ${advice}`);
}

async function chooseFile(repository: string, quantisation: string, signal: AbortSignal): Promise<string> {
  const reply = await request(`${settings().HF_ENDPOINT}/api/models/${repository}`, { signal });
  const { siblings } = z.object({ siblings: z.array(z.object({ rfilename: z.string() })) }).parse(await reply.json());
  const names = siblings.map(({ rfilename }) => rfilename).filter((name) => !name.includes(".."));
  const file = pickFile(names, quantisation);
  if (!file) throw new Error(`${repository} has no single GGUF file in ${quantisation}. Name one in CHAT_MODEL.`);
  return file;
}

export async function locate(repository: string, source: ModelSource, signal: AbortSignal): Promise<HubFile> {
  const file = source.file ?? (await chooseFile(repository, source.quantisation, signal));
  const url = `${settings().HF_ENDPOINT}/${repository}/resolve/main/${file}`;
  // The hub gives a file's size and hash in its redirect to the storage.
  const head = (redirect: RequestRedirect): Promise<Response> =>
    request(url, { method: "HEAD", redirect, signal, headers: { "accept-encoding": "identity" } });
  const first = await head("manual");
  const { headers } = first.ok || first.headers.has("x-linked-size") ? first : await head("follow");
  const bytes = Number(headers.get("x-linked-size") ?? headers.get("content-length"));
  if (!bytes) throw new Error("The model hub did not give the file’s size. Check HF_ENDPOINT.");
  const sha256 = /\b[\da-f]{64}\b/.exec(headers.get("x-linked-etag") ?? "")?.[0];
  return { url, path: join(folderOf(repository), file), bytes, sha256 };
}

export async function assertRoom({ path, bytes }: HubFile): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const { bavail, bsize } = await statfs(dirname(path));
  const needed = bytes - sizeOnDisk(path + PARTIAL) + SPARE_BYTES;
  if (bavail * bsize < needed)
    throw new Error(
      `It needs ${gigabytes(needed)} of disk space, and ${gigabytes(bavail * bsize)} is free. Free some, or set FOOTNOTE_MODELS_DIR to another disk.`,
    );
}

async function fetchRest({ url, path }: HubFile, signal: AbortSignal): Promise<void> {
  const have = sizeOnDisk(path + PARTIAL);
  const { status, body } = await request(url, { signal, headers: have ? { range: `bytes=${have}-` } : {} });
  const file = createWriteStream(path + PARTIAL, { flags: status === 206 ? "a" : "w", flush: true });
  await pipeline(Readable.fromWeb(body as ReadableStream), file, { signal });
}

/** Goes on from what is on disk, for as long as each attempt gets further. The file has its name only once it is whole. */
export async function fetchFile(file: HubFile, signal: AbortSignal): Promise<void> {
  const partial = file.path + PARTIAL;
  for (let have = sizeOnDisk(partial); have < file.bytes; have = sizeOnDisk(partial)) {
    await fetchRest(file, signal).catch((error: unknown) => {
      if (error instanceof Error && error.message.startsWith("The model hub")) throw error;
    });
    signal.throwIfAborted();
    await assertRoom(file);
    if (sizeOnDisk(partial) <= have) throw new Error("The download broke off. It goes on from there when you retry.");
  }
  const hash = createHash("sha256");
  if (file.sha256) await pipeline(createReadStream(partial), hash, { signal });
  if (sizeOnDisk(partial) === file.bytes && (!file.sha256 || hash.digest("hex") === file.sha256))
    return rename(partial, file.path);
  await rm(partial);
  throw new Error("The file arrived damaged, and has been deleted.");
}
