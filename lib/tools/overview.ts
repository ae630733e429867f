import { z } from "zod";
import { loadStoredSettings } from "@/lib/db/stored-settings";
import { notFound } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import { settings } from "@/lib/settings";
import { toolsOf } from "./mcp/as-tools";
import type { ServerState } from "./mcp/server";
import { configProblem, servers } from "./mcp/servers";
import { BUILT_IN } from "./registry";
import { isOn, setSwitch } from "./switches";
import type { BuiltIn } from "./tool";
import { searchingServer } from "./web-search/search";

/** Tools and servers as Settings shows them. A page can switch them on and off, and nothing more. */

export interface ToolView {
  name: string;
  title: string;
  description: string;
  on: boolean;
  asks: boolean;
  problem?: string;
}

export interface ServerView extends Omit<ServerState, "state"> {
  name: string;
  state: ServerState["state"] | "off";
  /** It is the web search. */
  searches: boolean;
  tools: ToolView[];
}

export interface Overview {
  builtIn: ToolView[];
  servers: ServerView[];
  /** Whether FOOTNOTE_MCP_CONFIG is set, and why its file cannot be read. */
  configured: boolean;
  problem?: string;
}

function view({ name, title, description, free, lacks }: BuiltIn): ToolView {
  return { name, title, description, on: isOn("tool", name), asks: !free, problem: lacks?.() };
}

export async function viewTools(): Promise<Overview> {
  await loadStoredSettings();
  const searching = searchingServer();
  for (const server of servers()) server.probe?.();
  return {
    builtIn: BUILT_IN.map(view),
    servers: servers().map((server) => ({
      name: server.name,
      ...server.status(),
      ...(!isOn("server", server.name) && { state: "off", problem: undefined }),
      searches: server === searching,
      tools: toolsOf(server).map(view),
    })),
    configured: Boolean(settings().FOOTNOTE_MCP_CONFIG),
    problem: configProblem(),
  };
}

export const switching = z.union(
  [z.object({ server: z.string(), on: z.boolean() }), z.object({ tool: z.string(), on: z.boolean() })],
  "Send the name of a server or a tool, and on: true or false.",
);

/** Switching on a server that is on already tries its connection again at once. */
export async function switchTool(input: unknown): Promise<Overview> {
  const change = parseInput(switching, input);
  if ("tool" in change) {
    if (![...BUILT_IN, ...servers().flatMap(toolsOf)].some(({ name }) => name === change.tool)) throw notFound("tool");
    await setSwitch("tool", change.tool, change.on);
  } else {
    const server = servers().find(({ name }) => name === change.server);
    if (!server) throw notFound("server");
    await setSwitch("server", server.name, change.on);
    if (change.on) void server.wake({ now: true });
  }
  return viewTools();
}
