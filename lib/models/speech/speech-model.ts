import { whisperModel } from "@/lib/models/local/default-models";
import { type LocalModel, localModel } from "@/lib/models/local/local-model";
import { settings } from "@/lib/settings";
import type { Listen } from "./transcribe";

const IDLE_SECONDS = 300;

export const TRANSCRIPTION_OFF = "Transcription is turned off on this server (TRANSCRIPTION_MODEL is none).";

/** Undefined if transcription is turned off. */
export function speechModel(): LocalModel | undefined {
  const named = settings().TRANSCRIPTION_MODEL;
  if (named === "none") return undefined;
  return localModel({ task: "transcribe", candidates: [whisperModel(named).name], idleSeconds: IDLE_SECONDS });
}

/** For the person: why a model that failed to load did so. */
export function whyNotLoaded({ status, isOnDisk }: LocalModel): string {
  const error = status?.state === "failed" ? status.error : "it stopped";
  // The hub's address is the administrator's business, and may hold a password.
  const told = error.replace(/https?:\/\/\S*\/resolve\/main\/|https?:\/\/\S*/g, "").replace(/\.$/, "");
  const cause = error === "fetch failed" ? "the model hub could not be reached" : told;
  return `The speech model could not be ${isOnDisk ? "loaded" : "fetched"}: ${cause}.`;
}

export const listenWith =
  (model: LocalModel, signal?: AbortSignal): Listen =>
  async (samples, language) => {
    const { heard } = await model.run({ type: "transcribe", samples, language }, { signal });
    if (!heard) throw new Error("the speech model gave no transcript");
    return heard;
  };
