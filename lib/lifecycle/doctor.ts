import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asServer, only } from "@/lib/db/client";
import { messageOf } from "@/lib/errors";
import { listOffers } from "@/lib/models/catalogue";
import { embed, embeddingModel } from "@/lib/models/embedder";
import { serverNamed } from "@/lib/models/servers";
import { modelStatus } from "@/lib/models/status";
import { settings } from "@/lib/settings";
import { count } from "@/lib/text";
import { configProblem, servers } from "@/lib/tools/mcp/servers";
import { isOn } from "@/lib/tools/switches";
import { searchingServer, searchProvider, trySearching } from "@/lib/tools/web-search/search";

export interface Check {
  name: string;
  /** A warning is something that works, or is optional, and could be better. */
  status: "ok" | "warning" | "failed";
  /** What was found, and what to do about it. */
  message: string;
}
type Finding = [Check["status"], string];

const PATIENCE_MS = 15_000;

async function database(): Promise<Finding> {
  const { version, vector } = only(
    await asServer(
      (tx) => tx<{ version: string; vector: string }[]>`
    select split_part(current_setting('server_version'), ' ', 1) as version, extversion as vector from pg_extension where extname = 'vector'`,
    ),
  );
  const found = `${settings().databaseUrl ? "Postgres" : "Embedded Postgres"} ${version}, pgvector ${vector}.`;
  return /^0\.[0-7]\./.test(vector) ? ["failed", `${found} Upgrade pgvector to 0.8 or later.`] : ["ok", found];
}

async function chatModel(): Promise<Finding> {
  const { provider, model, error, local } = await modelStatus();
  const unreachable = error ?? (await listOffers()).find((offer) => offer.provider === provider)?.error;
  if (unreachable) return ["failed", unreachable];
  if (provider !== "none") return ["ok", `${model}, through ${serverNamed(provider)?.label.replace(/^The /, "the ")}.`];
  const builtin = local.find(({ task }) => task === "chat");
  if (builtin?.state === "failed") return ["failed", `${builtin.model} cannot be used. ${builtin.error}`];
  return builtin?.state === "loading"
    ? ["warning", `${builtin.model} is still downloading. Answers are quotes meanwhile.`]
    : [
        "warning",
        "There is none, so answers are quotes. Download the built-in one or add a key in Settings, or start Ollama.",
      ];
}

async function embedder(actor: Actor): Promise<Finding> {
  const model = embeddingModel();
  if (!model) return ["warning", "EMBEDDING_PROVIDER is none, so search goes by words alone."];
  if (await embed(actor, ["dictionary"], "query")) return ["ok", `${model}.`];
  const status = (await modelStatus()).local.find(({ task }) => task === "embed");
  if (status?.state === "loading") return ["warning", `${model} is still downloading. Search goes by words meanwhile.`];
  return [
    "failed",
    `${model} does not answer. ${status?.state === "failed" ? `${status.error} Check your connection, or HF_ENDPOINT.` : "Check EMBEDDING_PROVIDER and EMBEDDING_MODEL."}`,
  ];
}

async function search(): Promise<Finding> {
  if (searchingServer()) return ["ok", "Tavily’s MCP server, which is checked below."];
  await trySearching(settings());
  return ["ok", `${searchProvider().name} answered a test search.`];
}

/** Tries each part in earnest. The web search is sent the word "dictionary", and nothing else leaves. */
export function runChecks(actor: Actor): Promise<Check[]> {
  const checks: [string, () => Promise<Finding>][] = [
    ["Database", database],
    ["Chat model", chatModel],
    ["Embeddings", () => embedder(actor)],
    ["Web search", search],
  ];
  for (const server of servers().filter(({ name }) => isOn("server", name)))
    checks.push([
      `MCP server ${server.name}`,
      async () => {
        await server.wake({ now: true });
        const { problem, place } = server.status();
        return problem
          ? [server.identity === "bundled" ? "warning" : "failed", problem]
          : ["ok", `${place}, ${count(server.definitions.length, "tool")}.`];
      },
    ]);
  const problem = configProblem();
  if (problem) checks.push(["MCP servers’ file", async () => ["failed", problem]]);
  return Promise.all(
    checks.map(async ([name, check]) => {
      const late = sleep<Finding>(
        PATIENCE_MS,
        ["failed", "It gave no answer in 15 seconds. Check that it is running."],
        { ref: false },
      );
      const [status, message] = await Promise.race([check(), late]).catch(
        (error): Finding => ["failed", messageOf(error)],
      );
      return { name, status, message };
    }),
  );
}
