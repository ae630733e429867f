import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createProfile } from "@/lib/access/profiles";
import { closeDatabase } from "@/lib/db/client";
import { messageOf } from "@/lib/errors";
import { formatReplay, parseScenario, replay } from "@/lib/memory/replay";
import { loadLocalEmbedder } from "@/lib/models/embedder";
import { modelsLoading } from "@/lib/models/status";
import { openScratchDatabase } from "./scratch";

const LARGEST_SCENARIO = 10 * 1024 * 1024;

function readJson(path: string): unknown {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file || file.isDirectory()) throw new Error(`there is no file at ${path}.`);
  if (file.size > LARGEST_SCENARIO) throw new Error(`${path} is larger than 10 MB.`);
  const bytes = readFileSync(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch (error) {
    throw new Error(`${path} is not JSON in UTF-8 or UTF-16 (${messageOf(error)}).`);
  }
}

/** `footnote replay`. It has a database of its own, so it works beside a running Footnote and leaves nothing behind. */
export async function replayFile(path: string, { out }: { out?: string }): Promise<never> {
  const scenario = parseScenario(readJson(path));
  if (out && resolve(out) === resolve(path)) throw new Error("--out would overwrite the scenario.");
  if (out && !statSync(dirname(resolve(out)), { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`there is no folder for ${out}.`);

  process.on("SIGINT", () => process.exit(130));
  loadLocalEmbedder();
  const stop = await openScratchDatabase();
  while (modelsLoading()) await sleep(100);
  const result = await replay({ profileId: (await createProfile({ name: "Replay" })).id }, scenario);
  await closeDatabase();
  await stop();

  const text = formatReplay(result);
  await new Promise((done) => process.stdout.write(text, done));
  if (out) writeFileSync(out, /\.json$/i.test(out) ? `${JSON.stringify(result, null, 2)}\n` : text);
  return process.exit(0);
}
