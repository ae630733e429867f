import { messageOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import type { ModelChoice, ProviderName } from "./chat-model";
import { providerFor, serverModel } from "./choose";
import { loadLocalEmbedder } from "./embedder";
import { localModels } from "./local/local-model";
import type { LoadStatus, LocalModelSpec } from "./local/protocol";
import { loadBuiltinModel } from "./providers/builtin";
import { loadReranker } from "./reranker";

export interface ModelStatus {
  /** What would answer now. `none` is quote mode. */
  provider: ProviderName | "none";
  model?: string;
  /** Why the configured provider cannot be used. */
  error?: string;
  /** Quote mode was asked for, and is not for want of a model. */
  chosen?: boolean;
  /** By MODEL_PROVIDER, so that no thread can choose otherwise. */
  pinned?: boolean;
  local: (LoadStatus & { task: LocalModelSpec["task"] })[];
}

function localStatuses(): ModelStatus["local"] {
  return localModels().flatMap(({ status, spec }) => (status ? [{ ...status, task: spec.task }] : []));
}

/** Also sets the local models loading, where they are needed and have not been tried. Never waits for them. */
export async function modelStatus(choice: ModelChoice | null = null): Promise<ModelStatus> {
  loadLocalEmbedder();
  loadReranker();
  const configured = providerFor(choice);
  try {
    const model = await serverModel("chat", choice);
    if (model)
      return {
        provider: model.provider,
        model: model.id,
        error: model.misgiving,
        local: localStatuses().filter(({ task }) => task !== "chat"),
      };
  } catch (error) {
    return { provider: configured ?? "ollama", model: choice?.id, error: messageOf(error), local: localStatuses() };
  }
  if (configured === "none")
    return {
      provider: "none",
      chosen: true,
      pinned: settings().MODEL_PROVIDER === "none",
      local: localStatuses().filter(({ task }) => task !== "chat"),
    };
  loadBuiltinModel();
  const local = localStatuses();
  const builtin = local.find(({ task, state }) => task === "chat" && state === "ready");
  return { provider: builtin ? "builtin" : "none", model: builtin?.model, local };
}

export function modelsLoading(): boolean {
  return localStatuses().some(({ state }) => state === "loading");
}

export function retryLocalModels(): void {
  for (const model of localModels()) if (model.status?.state === "failed") model.load();
}
