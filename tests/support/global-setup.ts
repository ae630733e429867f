import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_MODELS } from "@/lib/models/local/default-models";
import { parseSettings, SETTING_NAMES } from "@/lib/settings";
import { client, launch } from "./launch";

/** Starts Footnote once, which fetches the real local models and leaves a migrated database for the tests to copy. */
async function prepare() {
  const scratch = mkdtempSync(join(tmpdir(), "fn-"));
  const { FOOTNOTE_MODELS_DIR, HF_ENDPOINT } = process.env;
  const modelsDir = parseSettings({ FOOTNOTE_MODELS_DIR }).FOOTNOTE_MODELS_DIR;
  const FOOTNOTE_DATA_DIR = join(scratch, "template");
  mkdirSync(FOOTNOTE_DATA_DIR);
  const unset = Object.fromEntries(SETTING_NAMES.map((name) => [name, ""]));
  const app = await launch({
    ...unset,
    FOOTNOTE_DATA_DIR,
    FOOTNOTE_MODELS_DIR,
    HF_ENDPOINT,
    MODEL_PROVIDER: "none",
    ENTAILMENT_MODEL: "none",
    RERANKER_MODEL: "none",
  });
  try {
    while ((await client(app).get("/health")).modelsLoading) await sleep(250);
    const embedder = (await client(app).get("/models")).local.find(({ task }) => task === "embed");
    if (embedder.state !== "ready")
      throw new Error("The tests need the default embedding model, and it could not be fetched.");
  } catch (error) {
    throw new Error(`${error.message}\n${app.output}`);
  } finally {
    await app.stop();
  }
  // The tests see the embedder, and no chat model that happens to be on this machine.
  const [owner] = DEFAULT_MODELS.embed.name.split("/");
  mkdirSync(join(scratch, "models"));
  symlinkSync(join(modelsDir, owner), join(scratch, "models", owner), "junction");
  return { scratch, modelsDir: join(scratch, "models") };
}

// Vitest calls this once for each project, in one process.
const KEY = Symbol.for("footnote.tests");

export default async function setUp(project) {
  globalThis[KEY] ??= prepare();
  const { scratch, modelsDir } = await globalThis[KEY];
  project.provide("scratch", scratch);
  project.provide("modelsDir", modelsDir);
  return () => rmSync(scratch, { recursive: true, force: true });
}
