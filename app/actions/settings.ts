"use server";

import type { ConnectionName, ConnectionValues } from "@/lib/connections";
import { connect, disconnect, setDefaultModel } from "@/lib/lifecycle/connections";
import type { ModelChoice } from "@/lib/models/chat-model";
import { asPerson, type Result } from "./result";

export async function connectAction(
  name: ConnectionName,
  values: ConnectionValues,
): Promise<Result<{ message: string }>> {
  return asPerson(() => connect(name, values));
}

export async function disconnectAction(name: ConnectionName): Promise<Result<void>> {
  return asPerson(() => disconnect(name));
}

export async function setDefaultModelAction(model: ModelChoice | null): Promise<Result<void>> {
  return asPerson(() => setDefaultModel({ model }));
}
