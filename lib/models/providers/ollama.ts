import { createOllama, type OllamaProvider } from "ollama-ai-provider-v2";
import { z } from "zod";
import { OLLAMA_SUGGESTION } from "@/lib/connections";
import { FootnoteError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import type { ModelServer } from "../servers";
import { bearer, fetchJson, mapLines, patientFetch } from "./http";
import { OWN_HARDWARE } from "./own-servers";
import type { Provider } from "./provider";

const tags = z.object({
  models: z.array(z.object({ name: z.string(), capabilities: z.array(z.string()).optional() })),
});
const shown = z.object({
  capabilities: z.array(z.string()).optional(),
  parameters: z.string().default(""),
  model_info: z.record(z.string(), z.unknown()).default({}),
});

const IN_CLOUD = /[:-]cloud$/;
/** Ollama allocates whatever window is asked for, and a model's full one can take tens of gigabytes. */
const WINDOWS = [32_768, 16_384, 8_192];
const MOST_CACHE_BYTES = 2.5 * 1024 ** 3;

/** A crash comes as a line of the stream, which the SDK drops. It is passed on as the reason for which the reply ended. */
function errorAsEnding(line: string): string {
  if (!line.startsWith('{"error"')) return line;
  const message = { role: "assistant", content: "" };
  return JSON.stringify({
    model: "",
    created_at: new Date(),
    message,
    done: true,
    done_reason: JSON.parse(line).error,
  });
}

function connect({ address, key }: ModelServer, changes: object = {}): OllamaProvider {
  const send: typeof fetch = async (url, init) => {
    if (!String(url).endsWith("/chat")) return patientFetch(url, init);
    const body = JSON.parse(String(init?.body));
    // Left alone, Ollama cuts an overlong prompt silently, system prompt first. This makes it an error, which is handled.
    const strict = JSON.stringify({ ...body, ...changes, truncate: false, shift: false });
    return mapLines(await patientFetch(url, { ...init, body: strict }), errorAsEnding);
  };
  return createOllama({ baseURL: `${address}/api`, headers: bearer(key), fetch: send });
}

async function list({ address, key }: ModelServer): Promise<string[]> {
  const { models } = await fetchJson(`${address}/api/tags`, tags, { headers: bearer(key) });
  return models
    .filter(({ name, capabilities }) => capabilities?.includes("completion") ?? !/embed|minilm|bge/i.test(name))
    .map(({ name }) => name);
}

async function firstChatModel(server: ModelServer): Promise<string> {
  // A cloud model would send text off this machine, so it is used only when named.
  const usable = (await list(server)).find((name) => !IN_CLOUD.test(name));
  if (usable) return usable;
  const message = `${server.label} has no chat model yet. Get one with \`${OLLAMA_SUGGESTION}\`, then try again.`;
  throw new FootnoteError("provider_failed", message);
}

export function ollamaHasChatModel(server: ModelServer): Promise<boolean> {
  return firstChatModel(server).then(
    () => true,
    () => false,
  );
}

function windowsOf({ parameters, model_info }: z.output<typeof shown>): { window: number; largestWindow?: number } {
  const fact = (name: string): number =>
    Number(Object.entries(model_info).find(([key]) => key.slice(key.indexOf(".") + 1) === name)?.[1]);
  const headSize = fact("attention.key_length") || fact("embedding_length") / fact("attention.head_count");
  // A key and a value, of two bytes each.
  const bytesPerToken = 4 * fact("block_count") * fact("attention.head_count_kv") * headSize || 0;
  const affordable = WINDOWS.find((size) => size * bytesPerToken <= MOST_CACHE_BYTES) ?? Math.min(...WINDOWS);
  const wanted = settings().CHAT_CONTEXT_TOKENS ?? (Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]) || affordable);
  const largestWindow = fact("context_length") || undefined;
  return { window: Math.min(wanted, largestWindow ?? wanted), largestWindow };
}

export const ollama = {
  list,
  async open(server, name) {
    const id = name ?? (await firstChatModel(server));
    const request = { method: "POST", headers: bearer(server.key), body: JSON.stringify({ model: id }) };
    const about = await fetchJson(`${server.address}/api/show`, shown, request);
    const can = (what: string): boolean | undefined => about.capabilities?.includes(what);
    const windows = windowsOf(about);
    const levelsOnly = /gpt-?oss/i.test(`${id} ${about.model_info["general.architecture"]}`);
    return {
      server,
      id,
      listed: true,
      language: connect(server, levelsOnly ? { think: "low" } : {})(id),
      reported: {
        ...(IN_CLOUD.test(id)
          ? { local: false, window: windows.largestWindow }
          : { ...OWN_HARDWARE, ...windows, slots: 1 }),
        tools: can("tools"),
        vision: can("vision"),
        reasons: can("thinking"),
      },
      // Some models always think, and `false` only stops Ollama from sending that apart. A schema leaves no room for it.
      options: ({ brief, window, outputTokens }) => ({
        providerOptions: {
          ollama: {
            think: Boolean(can("thinking")) && !brief,
            options: { num_ctx: window, num_predict: outputTokens },
          },
        },
      }),
    };
  },
  embedder: (server, name) => connect(server).embedding(name),
} satisfies Provider;
