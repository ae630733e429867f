import { setTimeout as sleep } from "node:timers/promises";
import { TEST_QUERY } from "@/lib/connections";
import type { Actor } from "@/lib/db/client";
import { logged } from "@/lib/models/call-log";
import { type Settings, settings } from "@/lib/settings";
import { clip, oneLine, storable } from "@/lib/text";
import type { Server } from "@/lib/tools/mcp/server";
import { servers } from "@/lib/tools/mcp/servers";
import { isOn } from "@/lib/tools/switches";
import { type RawResults, type SearchProvider, searchFailed } from "./provider";
import { searxng } from "./searxng";
import { tavily } from "./tavily";
import { searchThroughServer } from "./tavily-mcp";

export interface WebResult {
  url: string;
  title: string;
  text: string;
}

const MAX_RESULTS = 8;
const BACKOFF_MS = [500, 1_500];
const TIMEOUT_MS = 20_000;

const overHttp = (at: Settings): SearchProvider => (at.SEARXNG_URL && !at.TAVILY_API_KEY ? searxng : tavily)(at);

/** Tavily's MCP server stands in for Tavily, and never for a search server of the person's own. */
export function searchingServer(): Server | undefined {
  if (overHttp(settings()).name !== "Tavily") return undefined;
  return servers().find(({ searches, name }) => searches && isOn("server", name));
}

export function searchProvider(): { name: string } {
  return searchingServer() ? { name: "Tavily (MCP)" } : overHttp(settings());
}

function tidy(raw: RawResults): WebResult[] {
  const results = new Map<string, WebResult>();
  for (const result of raw) {
    const url = result && URL.parse(result.url);
    if (!url || !/^https?:$/.test(url.protocol) || results.has(url.href)) continue;
    const title = clip(oneLine(storable(result.title ?? "")), 200) || url.hostname;
    results.set(url.href, {
      url: url.href,
      title,
      text: clip(oneLine(storable(result.content ?? "")), 1_500) || title,
    });
  }
  return [...results.values()].slice(0, MAX_RESULTS);
}

async function fetchResults(provider: SearchProvider, query: string, signal: AbortSignal): Promise<RawResults> {
  for (let attempt = 0; ; attempt++) {
    const response = await provider
      .send(query, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]))
      .catch(() => undefined);
    const body: unknown = await response?.json().catch(() => undefined);
    signal.throwIfAborted();
    const pause = BACKOFF_MS[attempt];
    if (pause && (!response || response.status >= 500)) await sleep(pause, undefined, { signal });
    else if (response) return provider.read(response.status, body);
    else throw searchFailed(`${provider.name} could not be reached. ${provider.advice}, then try again.`);
  }
}

/** Sends the query, and nothing else, to the search provider. Call it only with the person's approval. */
export async function searchWeb(actor: Actor, query: string, signal: AbortSignal): Promise<WebResult[]> {
  const server = searchingServer();
  const call = { actor, purpose: "web search", provider: searchProvider().name, signal };
  const { results } = await logged(call, async () => ({
    results: await (server
      ? searchThroughServer(server, actor, query, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]))
      : fetchResults(overHttp(settings()), query, signal)),
    usage: {},
  }));
  return tidy(results);
}

/** Throws, with advice, unless a search with these settings works. */
export async function trySearching(at: Settings): Promise<void> {
  const provider = overHttp(at);
  const response = await provider.send(TEST_QUERY, AbortSignal.timeout(TIMEOUT_MS)).catch(() => {
    throw searchFailed(`${provider.name} could not be reached. ${provider.advice}, then try again.`);
  });
  provider.read(response.status, await response.json().catch(() => undefined));
}
