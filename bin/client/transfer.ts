import { createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ImportLine } from "@/lib/lifecycle/import/report";
import { count } from "@/lib/text";
import { isoIn } from "@/lib/time-zones";
import type { Api } from "./api";
import { formWith } from "./files";
import { CommandError, EXIT, print, progress, safeJson } from "./terminal";

const bodyOf = ({ body }: Response): Readable => Readable.from(body ?? []);

export async function importFile(api: Api, path: string): Promise<void> {
  const form = await formWith(path);
  await api.headers();
  progress("Uploading…");
  const reply = await api.request("POST", "/import", form, { accept: "application/x-ndjson" });
  for await (const text of createInterface({ input: bodyOf(reply) })) {
    const line: ImportLine = JSON.parse(text);
    if ("error" in line) throw new CommandError(line.error.message, EXIT.failed, line.error.code);
    if ("progress" in line)
      progress(
        `${line.progress.stage === "checking" ? "Checking" : "Storing"}: ${Math.round(line.progress.fraction * 100)}%`,
      );
    else if (api.options.json) return print(safeJson(line.report));
    else {
      const { threads, messages, documents, skipped, notes } = line.report;
      const added = `Added ${count(threads, "thread")}, ${count(messages, "message")} and ${count(documents, "document")}.`;
      return print([added, ...skipped.map(({ what, count }) => `Left out: ${what} (${count}).`), ...notes].join("\n"));
    }
  }
  throw new CommandError(
    "The connection was lost. Run the import again: it adds only what is missing.",
    EXIT.unreachable,
    "unavailable",
  );
}

export async function exportTo(api: Api, given: string | undefined, { force }: { force?: boolean }): Promise<void> {
  if (given === "-" && process.stdout.isTTY)
    throw new CommandError("An archive is not for a terminal. Name a file.", EXIT.usage);
  const path = given ?? `footnote-${isoIn(new Date()).slice(0, 10)}.zip`;
  if (path !== "-" && existsSync(path) && !force)
    throw new CommandError(`${path} exists. Name another file, or add --force.`, EXIT.failed, "conflict");
  const content = bodyOf(await api.request("GET", "/export"));
  let bytes = 0;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      progress(`Exporting: ${(bytes / 2 ** 20).toFixed(1)} MB`);
      yield chunk;
    }
  }
  if (path === "-") return pipeline(content, counted, process.stdout, { end: false });
  // Written aside, so that a file of this name is always a whole archive.
  const draft = `${path}.${process.pid}.part`;
  process.on("exit", () => rmSync(draft, { force: true }));
  await pipeline(content, counted, createWriteStream(draft, { mode: 0o600, flush: true }));
  renameSync(draft, path);
  print(api.options.json ? safeJson({ path, bytes }) : path);
}
