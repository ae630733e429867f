import { statSync } from "node:fs";
import { messageOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { isOn } from "@/lib/tools/switches";
import { ASKS_FOR_EXPENSES, bundledServers } from "./bundled-servers";
import { CALL_SECONDS, readConfig, type ServerConfig, secretsIn } from "./config";
import { OutsideServer } from "./outside-server";
import type { Server } from "./server";

interface Pool {
  bundled: Server[];
  outside: OutsideServer[];
  /** Of the file as it was last read. */
  stamp?: string;
  problem?: string;
}

const pool = (): Pool => singleton("mcp servers", () => ({ bundled: bundledServers(), outside: [] }));

function stampOf(path: string): string {
  try {
    const { mtimeMs, size } = statSync(path);
    return `${mtimeMs} ${size}`;
  } catch {
    return "absent";
  }
}

/** Follows the file as it changes. A server whose entry is the same goes on, as do all of them while the file is broken. */
function refresh(current: Pool): void {
  const { FOOTNOTE_MCP_CONFIG: path, EXPENSE_MCP_URL: url } = settings();
  const stamp = JSON.stringify([path, url, path && stampOf(path)]);
  if (stamp === current.stamp) return;
  Object.assign(current, { stamp, problem: undefined });

  const before = current.outside;
  let listed = before.map(({ config }) => config);
  try {
    listed = path ? readConfig(path) : [];
  } catch (error) {
    current.problem = messageOf(error);
  }
  const configs = new Map<string, ServerConfig>(listed.map((config) => [config.name, config]));
  if (url) {
    const launch = { type: "http", url, headers: {} } as const;
    configs.set("expenses", { name: "expenses", launch, seconds: CALL_SECONDS, secrets: secretsIn(url) });
  }
  current.outside = [...configs.values()].map(
    (config) =>
      before.find((server) => JSON.stringify(server.config) === JSON.stringify(config)) ??
      new OutsideServer(config, config.name === "expenses" ? ASKS_FOR_EXPENSES : undefined),
  );
  for (const server of before) if (!current.outside.includes(server)) void server.close();
}

/** Every server, as it stands now. Those that are on are set connecting, and nothing waits for them. */
export function servers(): Server[] {
  const current = pool();
  refresh(current);
  const { bundled, outside } = current;
  const all = [...bundled.filter(({ name }) => !outside.some((server) => server.name === name)), ...outside];
  for (const server of all) void (isOn("server", server.name) ? server.wake() : server.close());
  return all;
}

/** Why the file of servers cannot be read, if it cannot. */
export function configProblem(): string | undefined {
  return pool().problem;
}

export async function closeServers(): Promise<void> {
  const current = pool();
  const { outside } = current;
  Object.assign(current, { bundled: bundledServers(), outside: [], stamp: undefined });
  await Promise.all(outside.map((server) => server.close()));
}
