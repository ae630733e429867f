import { stored, storeSettings } from "@/lib/db/stored-settings";
import { logError } from "@/lib/errors";
import { singleton } from "@/lib/singleton";
import { writeBehind } from "./call-log";
import type { ChatModel } from "./chat-model";
import { serverId } from "./servers";

/** What calls have shown of a model. */
export interface Learned {
  /** The last few measurements, in tokens a second. */
  reads?: number[];
  writes?: number[];
  shrunk?: { from: number; to: number; at: number };
  untaggedReasoning?: boolean;
  refusedToolsAt?: number;
  refusedPicturesAt?: number;
  refusedSchema?: boolean;
  tokensPerMinute?: number;
}

type Named = Pick<ChatModel, "server" | "id">;

export const modelKey = ({ server, id }: Named): string => `${serverId(server)} ${id}`;

const rowOf = (model: Named): `learned ${string}` => `learned ${modelKey(model)}`;
const inThisProcess = (): Map<string, Learned> => singleton("learned of models", () => new Map());

/** What has been stored for other processes and later starts. */
export const sharedFacts = (model: Named): Learned => stored().values[rowOf(model)] ?? {};

export function learned(model: Named): Learned {
  return { ...sharedFacts(model), ...inThisProcess().get(modelKey(model)) };
}

/** Notes something for this process. */
export function learn(model: Named, facts: Learned): void {
  inThisProcess().set(modelKey(model), { ...inThisProcess().get(modelKey(model)), ...facts });
}

/** Notes something for every process, and for later starts. The caller does not wait for it to be stored. */
export function learnAndShare(model: Named, facts: Learned): void {
  learn(model, facts);
  const storing = storeSettings({ [rowOf(model)]: { ...sharedFacts(model), ...facts } });
  writeBehind(storing.catch((error) => logError("storing a model's profile", error)));
}
