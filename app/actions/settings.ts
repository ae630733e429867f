"use server";

import { revokeTool } from "@/lib/chat/permissions";
import type { ConnectionName, ConnectionValues } from "@/lib/connections";
import { changeForAll } from "@/lib/lifecycle/administration";
import { connect, disconnect, setDefaultModel } from "@/lib/lifecycle/connections";
import type { ModelChoice } from "@/lib/models/chat-model";
import { switchTool } from "@/lib/tools/overview";
import { asPerson, type Result } from "./result";

export async function connectAction(
  name: ConnectionName,
  values: ConnectionValues,
): Promise<Result<{ message: string }>> {
  return asPerson((actor) => changeForAll(actor, name, () => connect(name, values)));
}

export async function disconnectAction(name: ConnectionName): Promise<Result<void>> {
  return asPerson((actor) => changeForAll(actor, name, () => disconnect(name)));
}

export async function setDefaultModelAction(model: ModelChoice | null): Promise<Result<void>> {
  return asPerson((actor) => changeForAll(actor, "default model", () => setDefaultModel({ model })));
}

export async function switchToolAction(
  change: ({ server: string } | { tool: string }) & { on: boolean },
): Promise<Result<unknown>> {
  return asPerson((actor) => changeForAll(actor, "tools", () => switchTool(change)));
}

export async function revokeToolAction(name: string): Promise<Result<void>> {
  return asPerson((actor) => revokeTool(actor, name));
}
