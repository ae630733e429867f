import { APICallError } from "@ai-sdk/provider";
import type { ModelMessage } from "ai";
import type { ChatModel } from "./chat-model";
import { diagnose } from "./failures";
import { learn } from "./learned";

/** About the most that any provider counts for a picture of the size that Footnote sends. */
export const PICTURE_TOKENS = 1_800;

export const picturesIn = (messages: ModelMessage[]): number =>
  messages.flatMap(({ content }) => (Array.isArray(content) ? content.filter(({ type }) => type === "file") : []))
    .length;

/** The messages as JSON, without their pictures' bytes. */
export const wordsIn = (messages: ModelMessage[]): string =>
  JSON.stringify(messages, (_key, value) => (value?.type === "file" ? undefined : value));

/** Servers refuse pictures in many words, so any refusal of a request that has one is tried without. Only one that names them is remembered. */
export function refusesPictures(model: ChatModel, error: unknown): boolean {
  if (!APICallError.isInstance(error) || diagnose(model.server, error).error.code === "prompt_too_large") return false;
  const status = error.statusCode ?? 0;
  const namesThem =
    /image|vision|multi-?modal/i.test(error.responseBody ?? "") && [400, 404, 422, 500].includes(status);
  if (namesThem) learn(model, { refusedPicturesAt: Date.now() });
  return namesThem || [400, 413, 415, 422].includes(status);
}
