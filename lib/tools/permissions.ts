import type { Transaction } from "@/lib/db/client";
import type { Tool } from "./tool";

/** "Always allow this tool": one person's, for all their threads. */

export type Named = Pick<Tool, "name" | "identity" | "title" | "server">;

export interface ToolPermission {
  kind: "tool";
  tool: string;
  title: string;
  server: string | null;
}

export async function allowTool(tx: Transaction, { name, identity, title, server }: Named): Promise<void> {
  await tx`
    insert into tool_permissions (tool, identity, title, server) values (${name}, ${identity}, ${title}, ${server ?? null})
    on conflict (profile_id, tool) do update set identity = excluded.identity, title = excluded.title`;
}

export async function isAllowed(tx: Transaction, { name, identity }: Named): Promise<boolean> {
  return (await tx`select from tool_permissions where tool = ${name} and identity = ${identity}`).count > 0;
}

export function readToolPermissions(tx: Transaction): Promise<ToolPermission[]> {
  return tx<
    ToolPermission[]
  >`select 'tool' as kind, tool, title, server from tool_permissions order by created_at desc`;
}

export async function disallowTool(tx: Transaction, name: string): Promise<boolean> {
  return (await tx`delete from tool_permissions where tool = ${name}`).count > 0;
}
