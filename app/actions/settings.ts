"use server";

import type { ConnectionValues, Preset } from "@/lib/connections";
import { changeForAll } from "@/lib/lifecycle/administration";
import { connect, disconnect } from "@/lib/lifecycle/connections";
import { setDefaultModel, setModelVision, setModelWindow } from "@/lib/lifecycle/model-settings";
import type { ModelChoice } from "@/lib/models/chat-model";
import { revokeTool } from "@/lib/runs/permissions";
import { switchTool } from "@/lib/tools/overview";
import { asPerson, type Result } from "./result";

export async function connectAction(
  name: string,
  values: ConnectionValues & { preset?: Preset },
): Promise<Result<{ message: string }>> {
  return asPerson((actor) => changeForAll(actor, name, () => connect(name, values)));
}

export async function disconnectAction(name: string): Promise<Result<void>> {
  return asPerson((actor) => changeForAll(actor, name, () => disconnect(name)));
}

export async function setDefaultModelAction(model: ModelChoice | null): Promise<Result<void>> {
  return asPerson((actor) => changeForAll(actor, "default model", () => setDefaultModel({ model })));
}

export async function setModelWindowAction(model: ModelChoice, window: number | null): Promise<Result<void>> {
  return asPerson((actor) => changeForAll(actor, "model window", () => setModelWindow({ model, window })));
}

export async function setModelVisionAction(model: ModelChoice, sees: boolean): Promise<Result<void>> {
  return asPerson((actor) => changeForAll(actor, "model vision", () => setModelVision({ model, sees })));
}

export async function switchToolAction(
  change: ({ server: string } | { tool: string }) & { on: boolean },
): Promise<Result<unknown>> {
  return asPerson((actor) => changeForAll(actor, "tools", () => switchTool(change)));
}

export async function revokeToolAction(name: string): Promise<Result<void>> {
  return asPerson((actor) => revokeTool(actor, name));
}
