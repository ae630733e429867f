import { logError, messageOf } from "@/lib/errors";
import type { LoadStatus } from "@/lib/models/local/protocol";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { clip, oneLine } from "@/lib/text";
import type { ChatModel } from "../chat-model";
import { type Reported, withProfile } from "../profile";
import { BUILTIN_SERVER } from "../servers";
import { downloadStatus } from "./download";
import { askEngine } from "./engine-client";
import { builtinLanguageModel } from "./language-model";
import { findOnDisk, modelSource } from "./model-file";

/** Every 8,192 tokens take the default model 1.2 GB of memory. */
const WINDOW = 8_192;
const RETRY_AFTER_MS = 5 * 60_000;
/** The speed is a laptop's processor's, until the model has been timed. */
const REPORTED = {
  local: true,
  slots: 1,
  tools: false,
  reasons: false,
  assumedSpeed: { read: 40, write: 8 },
} satisfies Reported;

const state = (): { failure?: { error: string; at: number } } => singleton("built-in model", () => ({}));

function loadFailure(): string | undefined {
  const { failure } = state();
  return failure && Date.now() - failure.at < RETRY_AFTER_MS ? failure.error : undefined;
}

export function forgetLoadFailure(): void {
  state().failure = undefined;
}

/** Undefined until its file is on disk, and for a while after that has failed to load. Nothing is loaded by asking. */
export function builtinModel(): ChatModel | undefined {
  const source = modelSource();
  const path = findOnDisk(source);
  if (!path || loadFailure()) return undefined;
  const window = settings().CHAT_CONTEXT_TOKENS ?? WINDOW;
  const model: ChatModel = withProfile({
    server: BUILTIN_SERVER,
    id: source.name,
    listed: true,
    language: builtinLanguageModel(source.name, () => ({ path, window: model.profile.window })),
    reported: { ...REPORTED, window, largestWindow: Number.POSITIVE_INFINITY },
  });
  return model;
}

/** Whether the model could be loaded, which takes a few seconds unless it is in memory. */
export async function loadBuiltinModel({ id, profile }: ChatModel): Promise<boolean> {
  try {
    await askEngine({ model: { path: findOnDisk(modelSource()) ?? "", window: profile.window } });
    return true;
  } catch (cause) {
    const reason = clip(oneLine(messageOf(cause)), 200).replace(/\.$/, "");
    const error = `It could not be loaded (${reason}). Check that the file is a whole GGUF, and that there is memory for it.`;
    state().failure = { error, at: Date.now() };
    logError(`${id} could not be loaded`, cause);
    return false;
  }
}

/** Undefined while nobody has asked for the download. */
export function builtinStatus(): LoadStatus | undefined {
  const source = modelSource();
  const model = source.name;
  const error = loadFailure();
  if (error) return { state: "failed", model, error };
  if (findOnDisk(source)) return { state: "ready", model };
  if (!source.repository) return { state: "failed", model, error: "There is no file at the path in CHAT_MODEL." };
  return downloadStatus(model);
}
