import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { type Entry, fromBufferPromise } from "yauzl";
import { LIMITS, sizeOf } from "@/lib/limits";
import { refusal } from "./reader";

/** The ZIP that an Office file, an OpenDocument file or an e-book is. */
export interface Package {
  names: string[];
  has(name: string): boolean;
  /** These throw if there is no such entry. */
  stream(name: string): Promise<Readable>;
  bytes(name: string): Promise<Buffer>;
}

/** Refuses a ZIP bomb before anything is unpacked. An entry that holds more than it declares fails as it is read. */
export async function openPackage(bytes: Buffer): Promise<Package> {
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > LIMITS.packedFiles)
    throw refusal(
      `This file is a ZIP of more than ${LIMITS.packedFiles.toLocaleString("en")} files, which is the limit.`,
    );
  const entries = new Map<string, Entry>();
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    unpacked += entry.uncompressedSize;
    if (entry.isEncrypted()) throw refusal("This file is encrypted. Save a copy without a password, and upload that.");
    entries.set(entry.fileName, entry);
  }
  if (unpacked > Math.min(LIMITS.unpackedBytes, Math.max(LIMITS.fileBytes, bytes.length * LIMITS.packingRatio)))
    throw refusal(
      unpacked > LIMITS.unpackedBytes
        ? `This file unpacks to more than ${sizeOf(LIMITS.unpackedBytes)}, which is the limit. It is too large, or a ZIP bomb.`
        : `This file unpacks to more than ${LIMITS.packingRatio} times its size, as a ZIP bomb does, so it was not read.`,
    );
  const stream = async (name: string): Promise<Readable> => {
    const entry = entries.get(name);
    if (!entry) throw new Error(`${name} is missing`);
    return zip.openReadStreamPromise(entry);
  };
  return {
    names: [...entries.keys()],
    has: (name) => entries.has(name),
    stream,
    bytes: async (name) => buffer(await stream(name)),
  };
}
