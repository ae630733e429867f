import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { z } from "zod";
import { systemCodeOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { ENGLISH, nameOf, type OcrLanguage } from "./languages";

/** Fetches Tesseract's data for a language. npm does the fetching, so the machine's registry, proxy and certificates apply. */

const VERSION = "1.0.0";
const DRAFT = ".new-";
const LIMIT_MS = 20 * 60_000;
const REPORT_MS = 500;
const NPM_OPTIONS =
  "--prefix . --global=false --cache cache --json --no-update-notifier --fetch-retries=0 --fetch-timeout=30000";

export interface OcrDownload {
  /** Its name in English. */
  language: string;
  bytes: number;
  /** Not every registry says. */
  totalBytes: number | null;
}

/** Its message is for the person, and names the language and the cause. */
export class DataUnavailable extends Error {}

export const dataFolder = (): string => join(settings().FOOTNOTE_MODELS_DIR, "tessdata");
const fileOf = ({ code }: OcrLanguage): string => join(dataFolder(), `${code}.traineddata`);

export const hasData = (language: OcrLanguage): boolean => language === ENGLISH || existsSync(fileOf(language));

async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const entries = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => undefined)));
  return entries.reduce((total, entry) => total + (entry?.isFile() ? entry.size : 0), 0);
}

/** Those of a process that was killed. A younger one may be another process's. */
async function removeOldDrafts(): Promise<void> {
  for (const name of await readdir(dataFolder())) {
    const path = join(dataFolder(), name);
    const entry = name.startsWith(DRAFT) && (await stat(path).catch(() => undefined));
    if (entry && Date.now() - entry.mtimeMs > 2 * LIMIT_MS) await rm(path, { recursive: true, force: true });
  }
}

function causeOf(error: unknown): string {
  const { stdout = "", code, killed } = error as { stdout?: string; code?: unknown; killed?: boolean };
  const reported = /"code": "(\w+)"/.exec(stdout)?.[1] ?? systemCodeOf(error) ?? "";
  if (killed) return "it took too long";
  if (code === 127) return "npm is not installed";
  if (/^(E404|ETARGET)$/.test(reported)) return "the npm registry does not have it";
  if (/^E\d{3}$/.test(reported)) return `the npm registry answered ${reported.slice(1)}`;
  if (reported === "EINTEGRITY") return "the download was damaged";
  if (reported === "ENOSPC") return "the disk is full";
  if (/^(EACCES|EPERM|EROFS|ENOTDIR)$/.test(reported)) return "the models folder cannot be written to";
  return "the npm registry could not be reached";
}

interface Transfer {
  /** Where npm unpacks the package, as it arrives. */
  folder?: string;
  totalBytes?: number;
}

async function download(language: OcrLanguage, transfer: Transfer): Promise<void> {
  const name = `@tesseract.js-data/${language.code}`;
  await mkdir(dataFolder(), { recursive: true });
  await removeOldDrafts();
  const draft = await mkdtemp(join(dataFolder(), DRAFT));
  const npm = (command: string): Promise<{ stdout: string }> =>
    promisify(exec)(`npm ${command} ${NPM_OPTIONS}`, { cwd: draft, timeout: LIMIT_MS });
  try {
    await writeFile(join(draft, "package.json"), JSON.stringify({ dependencies: { [name]: VERSION } }));
    const { stdout } = await npm(`view ${name}@${VERSION} dist`);
    transfer.totalBytes = z
      .object({ unpackedSize: z.number() })
      .safeParse(JSON.parse(stdout || "{}")).data?.unpackedSize;
    transfer.folder = join(draft, "node_modules", name);
    await npm("install --ignore-scripts --no-audit --no-fund");
    // The file appears whole or not at all, whoever else is fetching it. Tesseract.js sees that it is compressed.
    await rename(join(transfer.folder, "4.0.0_best_int", `${language.code}.traineddata.gz`), fileOf(language));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

const running = (): Map<string, { transfer: Transfer; done: Promise<void> }> =>
  singleton("OCR downloads", () => new Map());

/** Resolves when the data is in its folder. Jobs that want the same language share one download, and each hears of its progress. */
export async function fetchData(
  language: OcrLanguage,
  report: (download: OcrDownload) => Promise<void>,
): Promise<void> {
  if (hasData(language)) return;
  let shared = running().get(language.code);
  if (!shared) {
    const transfer: Transfer = {};
    shared = { transfer, done: download(language, transfer).finally(() => running().delete(language.code)) };
    running().set(language.code, shared);
  }
  const ended = shared.done.then(
    () => ({ error: undefined }),
    (error: unknown) => ({ error }),
  );
  for (let bytes = 0; ; ) {
    const { folder, totalBytes = null } = shared.transfer;
    bytes = Math.max(bytes, folder ? await bytesIn(folder) : 0);
    await report({ language: nameOf(language), bytes, totalBytes });
    const end = await Promise.race([ended, sleep(REPORT_MS)]);
    if (!end) continue;
    if (hasData(language)) return;
    throw new DataUnavailable(`The OCR data for ${nameOf(language)} could not be fetched: ${causeOf(end.error)}.`);
  }
}
