import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { scratchFolder } from "../support/environment";
import { json, loopback } from "./loopback";

/** A package as Tesseract.js's makers lay theirs out. */
function pack(name, code, tessdata) {
  const folder = scratchFolder();
  const data = gzipSync(readFileSync(join(tessdata, `${code}.traineddata`)), { level: 1 });
  mkdirSync(join(folder, "package", "4.0.0_best_int"), { recursive: true });
  writeFileSync(join(folder, "package", "package.json"), JSON.stringify({ name, version: "1.0.0" }));
  writeFileSync(join(folder, "package", "4.0.0_best_int", `${code}.traineddata.gz`), data);
  return {
    unpackedSize: data.length,
    tarball: execFileSync("tar", ["cz", "package"], { cwd: folder, maxBuffer: 2 ** 26 }),
  };
}

/** An npm registry with the OCR data in a folder. `halfway` is awaited in the middle of each download, and may cut it off. */
export async function ocrRegistry(tessdata) {
  const packages = new Map();
  const registry = await loopback(async ({ path }, response) => {
    const [, name, code, file] = /^\/(@tesseract\.js-data\/(\w+))(\.tgz)?$/.exec(decodeURIComponent(path)) ?? [];
    if (registry.isDown) return response.destroy();
    if (!name || !existsSync(join(tessdata, `${code}.traineddata`))) return json(response, 404, {});
    if (!packages.has(name)) packages.set(name, pack(name, code, tessdata));
    const { tarball, unpackedSize } = packages.get(name);
    if (!file) {
      const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
      const dist = { tarball: `${registry.url}/${name}.tgz`, integrity, unpackedSize };
      const versions = { "1.0.0": { name, version: "1.0.0", dist } };
      return json(response, 200, { name, "dist-tags": { latest: "1.0.0" }, versions });
    }
    registry.downloads.push(code);
    response.writeHead(200, { "content-length": tarball.length }).write(tarball.subarray(0, tarball.length >> 1));
    await registry.halfway?.(response);
    response.end(tarball.subarray(tarball.length >> 1));
  });
  return Object.assign(registry, { downloads: [] });
}
