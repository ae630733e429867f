import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ZipFile } from "yazl";
import { scratchFolder } from "@/bin/own-database";
import type { ImportLine } from "@/lib/lifecycle/import/report";
import { median } from "./rig/figures";
import { startProduct } from "./rig/product";

const MB = 1024 ** 2;
/** For each gigabyte of ZIP. Media make up the rest. */
const JSON_BYTES = 256 * MB;
const IMAGE_BYTES = 2 * MB;
const WORDS = Array.from({ length: 5_000 }, (_, n) =>
  (n * 2_654_435_761)
    .toString(36)
    .replace(/\d/g, "e")
    .slice(0, 3 + (n % 6)),
);

const prose = (words: number): string =>
  Array.from(
    { length: words },
    (_, n) => `${WORDS[Math.floor(WORDS.length * Math.random() ** 3)]}${n % 14 === 13 ? "." : ""}`,
  ).join(" ");

/** Ten questions of 40 words and answers of 300, with the metadata that surrounds each in a real export. */
function conversation(number: number): object {
  const ids = Array.from({ length: 20 }, () => randomUUID());
  const time = 1_680_000_000 + number * 3_600;
  const nodes = ids.map((id, n) => {
    const message = {
      id,
      author: { role: n % 2 ? "assistant" : "user", name: null, metadata: {} },
      create_time: time + n * 30.5,
      content: { content_type: "text", parts: [prose(n % 2 ? 300 : 40)] },
      status: "finished_successfully",
      recipient: "all",
      metadata: {
        request_id: randomUUID(),
        model_slug: "gpt-4o",
        citations: [],
        finish_details: { type: "stop", stop_tokens: [200_002] },
      },
    };
    return [id, { id, message, parent: ids[n - 1] ?? null, children: ids.slice(n + 1, n + 2) }];
  });
  return {
    id: randomUUID(),
    title: prose(4),
    create_time: time,
    current_node: ids.at(-1),
    mapping: Object.fromEntries(nodes),
  };
}

function* conversations(bytes: number): Generator<string> {
  for (let number = 0, written = 0; written < bytes; number++) {
    const text = `${number ? "," : "["}${JSON.stringify(conversation(number))}`;
    written += text.length;
    yield text;
  }
  yield "]";
}

async function writeExport(path: string, gigabytes: number): Promise<void> {
  const zip = new ZipFile();
  const file = createWriteStream(path);
  const written = pipeline(zip.outputStream, file);
  const add = async (name: string, content: Iterable<string | Buffer>, compress: boolean): Promise<void> => {
    const stream = Readable.from(content, { objectMode: false });
    zip.addReadStream(stream, name, { compress });
    await once(stream, "end");
  };
  await add("conversations.json", conversations(gigabytes * JSON_BYTES), true);
  const image = randomBytes(IMAGE_BYTES);
  while (file.bytesWritten < gigabytes * 1024 * MB) await add(`file-${randomUUID()}.png`, [image], false);
  zip.end();
  await written;
}

/** The resident megabytes of each of the launcher's programs. */
function memoryOf(launcher: number | undefined): Record<string, number> {
  const table = execFileSync("ps", ["-A", "-o", "ppid=,rss=,args="], { encoding: "utf8" });
  const rows = [...table.matchAll(/^\s*(\d+)\s+(\d+) .*\b(web|database|worker)\.js/gm)];
  return Object.fromEntries(
    rows
      .filter(([, parent]) => Number(parent) === launcher)
      .map(([, , rss, name]) => [name, Math.round(Number(rss) / 1024)]),
  );
}

/** Posts a file as a browser's form does. */
async function timeImport(url: string, profile: string, path: string): Promise<string> {
  const started = performance.now();
  const seconds = (): number => Math.round((performance.now() - started) / 1000);
  const boundary = randomUUID();
  const headers = {
    "x-profile": profile,
    accept: "application/x-ndjson",
    "content-type": `multipart/form-data; boundary=${boundary}`,
  };
  const sending = request(url, { method: "POST", headers });
  async function* form(): AsyncGenerator<string | Buffer> {
    yield `--${boundary}\r\ncontent-disposition: form-data; name="file"; filename="export.zip"\r\n\r\n`;
    yield* createReadStream(path);
    yield `\r\n--${boundary}--\r\n`;
  }
  const [[response]] = await Promise.all([once(sending, "response"), pipeline(form, sending)]);
  const began: Record<string, number> = {};
  for await (const text of createInterface(response as IncomingMessage)) {
    const line: ImportLine = JSON.parse(text);
    if ("error" in line) throw new Error(line.error.message);
    if ("report" in line)
      return `Imported ${line.report.threads} threads and ${line.report.messages} messages in ${seconds()} s (uploaded by ${began.checking} s, checked by ${began.storing} s)`;
    began[line.progress.stage] ??= seconds();
  }
  throw new Error("The import ended without a report.");
}

async function timeExport(url: string, profile: string): Promise<string> {
  const started = performance.now();
  let bytes = 0;
  for await (const chunk of (await fetch(url, { headers: { "x-profile": profile } })).body ?? []) bytes += chunk.length;
  return `Exported ${Math.round(bytes / MB)} MB in ${Math.round((performance.now() - started) / 1000)} s`;
}

/** Imports a ChatGPT-shaped ZIP into the whole running product twice, and exports it, while another profile is in use. */
export async function measureImport({ gigabytes }: { gigabytes: number }): Promise<void> {
  const path = join(scratchFolder(), "export.zip");
  await writeExport(path, gigabytes);
  console.log(
    `A ZIP of ${Math.round(statSync(path).size / MB)} MB, with ${Math.round((gigabytes * JSON_BYTES) / MB)} MB of JSON`,
  );

  const product = await startProduct();
  const api = `${product.url}/api`;
  const call = async (route: string, init?: RequestInit) => (await fetch(`${api}${route}`, init)).json();
  const newProfile = async (name: string): Promise<string> =>
    (await call("/v1/profiles", { method: "POST", body: JSON.stringify({ name }) })).id;

  try {
    while ((await call("/health")).modelsLoading) await sleep(200);
    const [importer, other] = [await newProfile("Importer"), await newProfile("Other")];
    const peak = memoryOf(product.launcher);
    console.log("Resident MB before:", peak);
    const watch = async (work: Promise<string>): Promise<void> => {
      const waits: number[] = [];
      while (!(await Promise.race([work, sleep(250)]))) {
        for (const [name, now] of Object.entries(memoryOf(product.launcher)))
          peak[name] = Math.max(peak[name] ?? 0, now);
        const asked = performance.now();
        await call("/v1/threads", { headers: { "x-profile": other } });
        waits.push(performance.now() - asked);
      }
      console.log(await work);
      console.log(
        `  Another profile's request meanwhile: p50 ${median(waits)} ms, slowest ${Math.round(Math.max(0, ...waits))} ms`,
      );
    };
    await watch(timeImport(`${api}/v1/import`, importer, path));
    await watch(timeImport(`${api}/v1/import`, importer, path));
    await watch(timeExport(`${api}/v1/export`, importer));
    console.log("Resident MB at most:", peak);
  } finally {
    await product.stop();
  }
}
