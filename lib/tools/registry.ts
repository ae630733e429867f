import { setTimeout as sleep } from "node:timers/promises";
import { calculator } from "./built-in/calculator";
import { stockPrice } from "./built-in/stock-price";
import { prefixOf, toolsOf } from "./mcp/as-tools";
import type { Server } from "./mcp/server";
import { servers } from "./mcp/servers";
import { isOn } from "./switches";
import type { BuiltIn, Tool } from "./tool";

export const BUILT_IN: BuiltIn[] = [calculator, stockPrice];

const CONNECT_WAIT_MS = 20_000;

const serversOn = (): Server[] => servers().filter(({ name }) => isOn("server", name));

/** Every tool that can be called now. It waits for no server. */
export function availableTools(): Tool[] {
  const tools = [...BUILT_IN.filter(({ lacks }) => !lacks?.()), ...serversOn().flatMap(toolsOf)];
  return tools.filter(({ name }) => isOn("tool", name));
}

/** A tool that has been called by name. Its server is waited for, since Footnote may have restarted since it was offered. */
export async function findTool(name: string): Promise<Tool | undefined> {
  const find = (): Tool | undefined => availableTools().find((tool) => tool.name === name);
  const server = find() ? undefined : serversOn().find((each) => name.startsWith(prefixOf(each)));
  if (server) await Promise.race([server.wake({ now: true }), sleep(CONNECT_WAIT_MS, undefined, { ref: false })]);
  return find();
}

/** What stands in the way of a tool that a message plainly asks for. */
export function whatIsLacking(message: string): string | undefined {
  const builtIn = BUILT_IN.find(({ name, cue, lacks }) => isOn("tool", name) && lacks?.() && cue?.test(message));
  const server = serversOn().find((each) => !each.definitions.length && each.cue?.test(message));
  const problem = server?.status().problem;
  return builtIn?.lacks?.() ?? (problem && `The ${server.name} server is not available. ${problem}`);
}
