import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { scratchFolder } from "@/bin/own-database";
import type { Actor } from "@/lib/db/client";
import { embed } from "@/lib/models/embedder";
import { settings } from "@/lib/settings";

export const MEM0_VERSION = "2.2.1";

export interface Found {
  ids: string[];
  milliseconds: number;
}

export interface PeerConversation {
  messages: { externalId: string; role: string; text: string }[];
  questions: string[];
}

async function succeeds(command: string, args: string[], env: Record<string, string> = {}): Promise<boolean> {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "inherit"] });
  return once(child, "exit").then(
    ([code]) => code === 0,
    () => false,
  );
}

/** Installs mem0 with its language extras into a cache, once. conda-forge has the spaCy model, which PyPI lacks. */
async function install(): Promise<string> {
  const folder = join(settings().cacheDir, `mem0-${MEM0_VERSION}`);
  const [python, stamp] = [join(folder, "bin", "python"), join(folder, "installed")];
  if (existsSync(stamp)) return python;
  rmSync(folder, { recursive: true, force: true });
  const conda = ["create", "--yes", "--quiet", "--prefix", folder, "--override-channels", "-c", "conda-forge"];
  const made =
    (await succeeds("micromamba", [...conda, "python=3.11", "pip", "spacy-model-en_core_web_sm"])) ||
    (await succeeds("python3", ["-m", "venv", "--clear", folder]));
  if (
    !made ||
    !(await succeeds(python, ["-m", "pip", "install", "--quiet", `mem0ai[nlp]==${MEM0_VERSION}`, "fastembed"]))
  )
    throw new Error("mem0 could not be installed. It needs Python 3.10 or later; --no-mem0 leaves it out.");
  writeFileSync(stamp, "");
  return python;
}

/** Runs mem0 over the same conversations. Its vectors come from Footnote's own embedder, through a loopback server. */
export async function runMem0(
  actor: Actor,
  conversations: PeerConversation[],
): Promise<{ results: Found[][]; keywords: boolean; lemmas: boolean }> {
  const python = await install();
  const vectorsOf = async (texts: string[]): Promise<number[][]> => (await embed(actor, texts, "text"))?.vectors ?? [];
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string | string[] };
    const data = (await vectorsOf([input].flat())).map((embedding, index) => ({
      object: "embedding",
      index,
      embedding,
    }));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ object: "list", data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = scratchFolder();
  const [task, result] = [join(folder, "task.json"), join(folder, "result.json")];
  const embedder = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  writeFileSync(task, JSON.stringify({ embedder, dimensions: (await vectorsOf(["size"]))[0]?.length, conversations }));
  const script = join(settings().FOOTNOTE_PACKAGE_DIR, "bench", "mem0.py");
  const ran = await succeeds(python, [script, task, result], {
    MEM0_TELEMETRY: "False",
    MEM0_DIR: folder,
    OPENROUTER_API_KEY: "",
  });
  server.close();
  if (!ran) throw new Error("mem0 failed. --no-mem0 leaves it out.");
  return JSON.parse(readFileSync(result, "utf8"));
}
