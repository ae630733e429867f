import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Double } from "@/bench/rig/double";
import { accepted } from "@/bench/rig/person";
import { freePort, owned, until } from "@/bench/rig/processes";
import { settings } from "@/lib/settings";
import type { Contender } from "./beside";
import { firstTokenAt } from "./first-token";

export const OPEN_WEBUI_VERSION = "0.12.4";
/** The weights from which Footnote's default embedder is made, and Open WebUI's own default. */
const EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2";

/** Installs it from PyPI into the cache folder, once, with its embedder. */
export function installOpenWebUi(): string {
  const folder = join(settings().cacheDir, `open-webui-${OPEN_WEBUI_VERSION}`);
  const [python, stamp] = [join(folder, "bin", "python"), join(folder, "ready")];
  if (existsSync(stamp)) return folder;
  const run = (command: string, ...args: string[]): unknown => execFileSync(command, args, { stdio: "inherit" });
  run("python3", "-m", "venv", folder);
  run(python, "-m", "pip", "install", "--quiet", "uv");
  run(python, "-m", "uv", "pip", "install", "--quiet", "--native-tls", `open-webui==${OPEN_WEBUI_VERSION}`);
  const fetchEmbedder = "import sys, sentence_transformers as s; s.SentenceTransformer(sys.argv[1]).save(sys.argv[2])";
  run(python, "-c", fetchEmbedder, EMBEDDER, join(folder, "embedder"));
  writeFileSync(stamp, "");
  return folder;
}

export async function startOpenWebUi(double: Double, dataDir: string): Promise<Contender> {
  const [folder, port] = [installOpenWebUi(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const env = {
    ...process.env,
    DATABASE_URL: undefined,
    DATA_DIR: dataDir,
    WEBUI_AUTH: "false",
    WEBUI_SECRET_KEY: randomUUID(),
    OPENAI_API_BASE_URL: `${double.url}/v1`,
    OPENAI_API_KEY: "none",
    OLLAMA_BASE_URL: double.url,
    ENABLE_OLLAMA_API: "false",
    RAG_EMBEDDING_MODEL: join(folder, "embedder"),
    // By default a model call rewrites each question, which would add the double's whole delay.
    ENABLE_RETRIEVAL_QUERY_GENERATION: "false",
    OFFLINE_MODE: "true",
    ANONYMIZED_TELEMETRY: "false",
    DO_NOT_TRACK: "true",
    SCARF_NO_ANALYTICS: "true",
  };
  const log = openSync(join(dataDir, "log"), "a");
  const args = ["serve", "--host", "127.0.0.1", "--port", String(port)];
  const child = spawn(join(folder, "bin", "open-webui"), args, { env, cwd: dataDir, stdio: ["ignore", log, log] });
  const stop = owned(child);
  await until("Open WebUI answers", async () => (await fetch(`${url}/health`)).ok, 600);

  const headers: Record<string, string> = {};
  const call = async (path: string, body?: object) => {
    const sent =
      body instanceof FormData
        ? { method: "POST", body, headers }
        : body && {
            method: "POST",
            body: JSON.stringify(body),
            headers: { ...headers, "content-type": "application/json" },
          };
    return (await accepted(fetch(`${url}/api${path}`, sent ?? { headers }))).json();
  };
  headers.authorization = `Bearer ${(await call("/v1/auths/signin", { email: "", password: "" })).token}`;
  await call("/models");
  return {
    pid: child.pid,
    stop,
    settled: async () => {},
    async add(pdf) {
      const form = new FormData();
      form.set("file", new File([pdf], "benchmark.pdf", { type: "application/pdf" }));
      const { id } = await call("/v1/files/", form);
      const ended = async () => /completed|failed/.exec((await call(`/v1/files/${id}/process/status`)).status)?.[0];
      if ((await until("Open WebUI has read a PDF", ended, 900)) === "failed")
        throw new Error("Open WebUI refused a PDF.");
      return {
        indexed: async () => {},
        firstToken: (content) =>
          firstTokenAt(
            `${url}/api/chat/completions`,
            { messages: [{ role: "user", content }], files: [{ type: "file", id }] },
            headers,
          ),
        async topPages(query) {
          const { metadatas } = await call("/v1/retrieval/query/doc", { collection_name: `file-${id}`, query, k: 5 });
          return metadatas[0].map(({ page }: { page: number }) => page + 1);
        },
      };
    },
    firstToken: (content) =>
      firstTokenAt(`${url}/api/chat/completions`, { messages: [{ role: "user", content }] }, headers),
  };
}
