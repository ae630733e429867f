import { messageOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { builtinStatus, forgetLoadFailure } from "./builtin/builtin-model";
import { type DownloadOffer, downloadOffer, resumeDownload, startDownload } from "./builtin/download";
import type { ChatModel, ModelChoice } from "./chat-model";
import { isUsable, modelFor, providerFor } from "./choose";
import { loadLocalEmbedder } from "./embedder";
import { downloadEntailmentModel } from "./entailment";
import type { LocalTask } from "./local/default-models";
import { localModels } from "./local/local-model";
import type { LoadStatus } from "./local/protocol";
import type { ModelProfile } from "./profile";
import { loadReranker } from "./reranker";

export type ProfileView = Pick<ModelProfile, "window" | "windowFrom" | "outputTokens" | "tools" | "vision"> & {
  /** In tokens a second, once it has been measured. */
  speed?: { read: number; write: number };
};

export interface ModelStatus {
  /** What would answer now. `none` is quote mode. */
  provider: string;
  model?: string;
  /** Why the configured provider cannot be used. */
  error?: string;
  /** Whether its server lists the model. Absent where there is no list to look in. */
  listed?: boolean;
  profile?: ProfileView;
  /** Quote mode was asked for, and is not for want of a model. */
  chosen?: boolean;
  /** By MODEL_PROVIDER, so that no thread can choose otherwise. */
  pinned?: boolean;
  /** The built-in model, while it has not been downloaded. */
  download?: DownloadOffer;
  local: (LoadStatus & { task: LocalTask; multilingual?: boolean })[];
}

function localStatuses(): ModelStatus["local"] {
  const chat = isUsable("builtin") ? builtinStatus() : undefined;
  return [
    ...localModels().flatMap(({ status, spec: { task, multilingual } }) =>
      status ? [{ ...status, task, multilingual }] : [],
    ),
    ...(chat ? [{ ...chat, task: "chat" as const }] : []),
  ];
}

function describe({ server, id, warning, listed, profile }: ChatModel): Omit<ModelStatus, "local"> {
  const { window, windowFrom, outputTokens, tools, vision, speed } = profile;
  const measured = speed.measured ? { read: Math.round(speed.read), write: Math.round(speed.write) } : undefined;
  return {
    provider: server.name,
    model: id,
    error: warning,
    listed,
    profile: { window, windowFrom, outputTokens, tools, vision, speed: measured },
  };
}

async function whoAnswers(choice: ModelChoice | null): Promise<Omit<ModelStatus, "local">> {
  const configured = providerFor(choice);
  try {
    const model = await modelFor("chat", choice);
    if (model) return describe(model);
  } catch (error) {
    return { provider: configured ?? "ollama", model: choice?.id, error: messageOf(error) };
  }
  const asked = configured === "none" && { chosen: true, pinned: settings().MODEL_PROVIDER === "none" };
  return { provider: "none", ...asked };
}

/** Also sets going the local models that are needed, and a download that has been asked for. Never waits for them. */
export async function modelStatus(choice: ModelChoice | null = null): Promise<ModelStatus> {
  loadLocalEmbedder();
  loadReranker();
  downloadEntailmentModel();
  if (isUsable("builtin")) resumeDownload();
  const answering = await whoAnswers(choice);
  return { ...answering, download: isUsable("builtin") ? downloadOffer() : undefined, local: localStatuses() };
}

export function modelsLoading(): boolean {
  return localStatuses().some(({ state }) => state === "loading");
}

export function retryLocalModels(): void {
  for (const model of localModels()) if (model.status?.state === "failed") model.load();
  if (builtinStatus()?.state !== "failed") return;
  forgetLoadFailure();
  startDownload();
}
