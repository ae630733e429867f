import { stored } from "@/lib/db/stored-settings";
import { settings } from "@/lib/settings";
import { estimateTokens } from "./budget";
import type { ChatModel } from "./chat-model";
import { learned, modelKey } from "./learned";
import { isNearby } from "./servers";
import { measuredSpeed, type Speed } from "./speed";

/** All that a turn knows of a model. */
export interface ModelProfile {
  /** Prompt and reply together, in tokens. */
  window: number;
  /** `refusal`: the server turned a longer request down. */
  windowFrom: "settings" | "server" | "default" | "refusal";
  /** The most that one reply may have, with its reasoning. */
  outputTokens: number;
  countTokens(text: string): number;
  tools: boolean;
  /** Whether its server holds a reply to a JSON schema. */
  json: boolean;
  /** Where its server does not say, a hosted model is tried, and one nearby is taken not to see unless Settings say so. */
  vision: boolean;
  /** `untagged` reasoning comes as text, and only its end is marked. `possible` also stands for "not known". */
  reasoning: "none" | "possible" | "untagged";
  /** It runs on the person's own hardware, where every token is paid for in waiting. */
  local: boolean;
  speed: Speed;
  /** How many requests its server works on at once. */
  slots: number;
  /** The provider's allowance. */
  tokensPerMinute: number;
}

/** What a provider can tell of a model before it has been called. */
export type Reported = Partial<
  Pick<ModelProfile, "window" | "outputTokens" | "tools" | "vision" | "local" | "slots" | "tokensPerMinute">
> & {
  reasons?: boolean;
  /** `window` is Footnote's own choice of what to allocate, and this is the most that the model can take. */
  largestWindow?: number;
  assumedSpeed?: Omit<Speed, "measured">;
};

/** Most hosted models take this much. One that takes less says so, which costs one refused request. */
const GENEROUS_WINDOW = 128_000;
const MOST_OUTPUT = 32_000;
const HOSTED_SPEED = { read: 5_000, write: 50 };
/** What a server refused is tried again after a while, since it may have been set up anew. */
const REFUSAL_MS = { window: 24 * 3_600_000, tools: 600_000, pictures: 3_600_000 };

export const windowRow = (model: Pick<ChatModel, "server" | "id">): `window ${string}` => `window ${modelKey(model)}`;

export const visionRow = (model: Pick<ChatModel, "server" | "id">): `vision ${string}` => `vision ${modelKey(model)}`;

export type OpenedModel = Omit<ChatModel, "profile"> & { reported: Reported };

function expectedWindow(model: OpenedModel): Pick<ModelProfile, "window" | "windowFrom"> {
  const { window, largestWindow } = model.reported;
  const chosen = stored().values[windowRow(model)]?.tokens;
  if (chosen) return { window: Math.min(chosen, largestWindow ?? chosen), windowFrom: "settings" };
  if (window) return { window, windowFrom: (largestWindow ?? window) > window ? "default" : "server" };
  return { window: settings().CHAT_CONTEXT_TOKENS ?? GENEROUS_WINDOW, windowFrom: "default" };
}

/** Puts together what the server reports, what was chosen in Settings, and what calls have shown. */
function profileOf(model: OpenedModel): ModelProfile {
  const { reported } = model;
  const known = learned(model);
  const expected = expectedWindow(model);
  const local = reported.local ?? isNearby(model.server);
  const { shrunk } = known;
  // A refusal says nothing of a server whose window has changed since.
  const isShrunk = shrunk?.from === expected.window && Date.now() - shrunk.at < REFUSAL_MS.window;
  const { window, windowFrom } = isShrunk ? { window: shrunk.to, windowFrom: "refusal" as const } : expected;
  return {
    window,
    windowFrom,
    outputTokens: Math.min(reported.outputTokens ?? MOST_OUTPUT, MOST_OUTPUT, Math.floor(window / 4)),
    countTokens: estimateTokens,
    tools: reported.tools !== false && Date.now() - (known.refusedToolsAt ?? 0) > REFUSAL_MS.tools,
    json: !known.refusedSchema,
    vision:
      stored().values[visionRow(model)]?.sees ??
      ((reported.vision ?? !local) && Date.now() - (known.refusedPicturesAt ?? 0) > REFUSAL_MS.pictures),
    reasoning: known.untaggedReasoning ? "untagged" : reported.reasons === false ? "none" : "possible",
    local,
    speed: measuredSpeed(known, reported.assumedSpeed ?? HOSTED_SPEED),
    slots: reported.slots ?? Number.POSITIVE_INFINITY,
    tokensPerMinute: known.tokensPerMinute ?? reported.tokensPerMinute ?? Number.POSITIVE_INFINITY,
  };
}

export function withProfile(opened: OpenedModel): ChatModel {
  const { reported: _, ...model } = opened;
  return {
    ...model,
    get profile() {
      return profileOf(opened);
    },
  };
}
