import type { FileHandle } from "node:fs/promises";
import { pipeline } from "node:stream";
import { crc32, createInflateRaw } from "node:zlib";
import { type Entry, fromFdPromise, getFileNameLowLevel, type ZipFile } from "yauzl";
import { isFootnoteError, messageOf } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { clip, count } from "@/lib/text";
import { damaged, tooLarge, unusable } from "./refusals";
import { readRange } from "./spool";

/** A file in a ZIP, or an upload that is no ZIP. It can be read any number of times. */
export interface Part {
  /** Its path in the ZIP, and nothing for an upload that stands alone. */
  path: string | undefined;
  /** What an error calls it. */
  name: string;
  /** Unpacked. Reading never yields more. */
  bytes: number;
  read(): AsyncIterable<Buffer>;
}

/** Folders, and what macOS adds when it packs one. */
const NO_FILE = /\/$|(^|\/)(__MACOSX\/|\._|\.DS_Store$)/;

/** yauzl checks no CRC, and its streams can outlive the file's descriptor, so it only says where an entry lies. */
async function* unpack(file: FileHandle, zip: ZipFile, entry: Entry, name: string): AsyncGenerator<Buffer> {
  if (entry.isEncrypted())
    throw unusable("This ZIP is protected by a password. Unpack it, and zip it again without one.");
  if (!entry.canDecodeFileData())
    throw unusable(`${name} is packed by a method other than Deflate. Unpack the ZIP, and import that file.`);
  let checksum = 0;
  let bytes = 0;
  try {
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const packed = readRange(file, fileDataStart, fileDataStart + entry.compressedSize);
    const chunks: AsyncIterable<Buffer> = entry.isCompressed()
      ? pipeline(packed, createInflateRaw({ chunkSize: 64 * 1024 }), () => {}) // a failure also ends the loop below
      : packed;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > entry.uncompressedSize) break;
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (error) {
    throw damaged("This ZIP", `${name} cannot be unpacked (${messageOf(error)})`);
  }
  if (bytes !== entry.uncompressedSize) throw damaged("This ZIP", `${name} does not have the size that it states`);
  if (checksum !== entry.crc32) throw damaged("This ZIP", `${name} does not match its checksum`);
}

async function listZip(file: FileHandle): Promise<Part[]> {
  // No name is ever used as a path on disk, so an odd one need not refuse the ZIP, as yauzl's own decoding would.
  const zip = await fromFdPromise(file.fd, { autoClose: false, decodeStrings: false });
  if (zip.entryCount > LIMITS.importFiles)
    throw tooLarge(`This ZIP holds more than ${count(LIMITS.importFiles, "file")}. Zip its conversations alone.`);
  const parts: Part[] = [];
  for await (const entry of zip.eachEntry()) {
    const path = getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const name = clip(path, 120);
    if (!NO_FILE.test(path))
      parts.push({ path, name, bytes: entry.uncompressedSize, read: () => unpack(file, zip, entry, name) });
  }
  return parts;
}

/** Goes by a file's first bytes, and not by its name or type. */
export async function partsOf(file: FileHandle, bytes: number): Promise<Part[]> {
  if (!bytes) throw unusable("This file is empty.");
  const { buffer } = await file.read(Buffer.alloc(2), { position: 0 });
  if (buffer.toString("latin1") !== "PK")
    return [{ path: undefined, name: "This file", bytes, read: () => readRange(file, 0, bytes) }];
  return listZip(file).catch((error: unknown) => {
    if (isFootnoteError(error)) throw error;
    throw damaged("This ZIP", "its list of files is missing or broken, as when a download is cut short");
  });
}
