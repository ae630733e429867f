import { randomUUID } from "node:crypto";
import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import postgres from "postgres";
import { inject } from "vitest";
import { SETTING_NAMES } from "@/lib/settings";
import { json, loopback } from "../doubles/loopback";

export const ROOT = join(import.meta.dirname, "..", "..");

const nowhere = await loopback((_, response) => json(response, 404, {}));

/** Settings that owe nothing to the developer's own, and in which every outside address is a loopback server. */
export function isolated(overrides = {}) {
  const addresses = [
    "OLLAMA_HOST",
    "GROQ_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "GEMINI_BASE_URL",
    "TAVILY_BASE_URL",
    "STOCK_BASE_URL",
    "HF_ENDPOINT",
  ];
  return {
    ...Object.fromEntries(SETTING_NAMES.map((name) => [name, addresses.includes(name) ? nowhere.url : ""])),
    FOOTNOTE_PACKAGE_DIR: ROOT,
    FOOTNOTE_MODELS_DIR: inject("modelsDir"),
    // The doubles' search results name outside hosts. With this, no name is resolved or reached unless a test lists it.
    FOOTNOTE_FETCH_FROM: "listed",
    MODEL_PROVIDER: "none",
    ENTAILMENT_MODEL: "none",
    RERANKER_MODEL: "none",
    ...overrides,
  };
}

export const scratchFolder = () => mkdtempSync(join(inject("scratch"), "t"));

/** The settings for an empty database of this project's kind. An embedded one is a copy of a migrated template. */
export async function freshDatabase(kind = inject("database")) {
  const FOOTNOTE_DATA_DIR = scratchFolder();
  if (kind === "embedded") {
    cpSync(join(inject("scratch"), "template", "postgres"), join(FOOTNOTE_DATA_DIR, "postgres"), { recursive: true });
    return { FOOTNOTE_DATA_DIR };
  }
  const url = new URL(process.env.TEST_POSTGRES_URL);
  const admin = postgres(url.href);
  url.pathname = `footnote_test_${randomUUID().replaceAll("-", "")}`;
  await admin`create database ${admin(url.pathname.slice(1))}`;
  await admin.end();
  return { FOOTNOTE_DATA_DIR, DATABASE_URL: url.href };
}

/**
 * For a test that is not about the database: Postgres where there is one, since it costs far less. With one connection,
 * a transaction inside another still hangs, as it would on the embedded database.
 */
export async function anyDatabase() {
  if (!process.env.TEST_POSTGRES_URL) return freshDatabase("embedded");
  const settings = await freshDatabase("postgres");
  const url = new URL(settings.DATABASE_URL);
  url.searchParams.set("max", "1");
  return { ...settings, DATABASE_URL: url.href };
}
