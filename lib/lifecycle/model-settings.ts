import { z } from "zod";
import { storeSettings } from "@/lib/db/stored-settings";
import { FootnoteError } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import { startDownload } from "@/lib/models/builtin/download";
import type { ChatModel, ModelChoice } from "@/lib/models/chat-model";
import { assertUsable, choiceSchema, modelFor } from "@/lib/models/choose";
import { learnAndShare, learned } from "@/lib/models/learned";
import { visionRow, windowRow } from "@/lib/models/profile";
import { settings } from "@/lib/settings";

/** What Settings can change about models, for everyone. */

export const defaultModel = z.object({ model: choiceSchema.nullable() });

/** The model of threads that have not chosen one. Null leaves it to the order of the providers. */
export async function setDefaultModel(input: unknown): Promise<void> {
  const { model } = parseInput(defaultModel, input);
  if (settings().CHAT_MODEL)
    throw new FootnoteError("conflict", "CHAT_MODEL is set in the environment, which comes first. Change it there.");
  if (model) assertUsable(model);
  await storeSettings({ model: model ?? undefined });
}

async function chosenModel(choice: ModelChoice): Promise<ChatModel> {
  const model = await modelFor("chat", choice);
  if (!model) throw new FootnoteError("model_unavailable", "That is no model that can answer now. Choose another.");
  return model;
}

const RANGE = "must be a whole number from 1,024 to 10,000,000";
export const modelWindow = z.object({
  model: choiceSchema,
  window: z.number(RANGE).int(RANGE).min(1_024, RANGE).max(10_000_000, RANGE).nullable(),
});

/** Null goes back to what the server reports. Either way, what refusals have taught is forgotten. */
export async function setModelWindow(input: unknown): Promise<void> {
  const { model: choice, window } = parseInput(modelWindow, input);
  const model = await chosenModel(choice);
  await storeSettings({ [windowRow(model)]: window ? { tokens: window } : undefined });
  if (learned(model).shrunk) learnAndShare(model, { shrunk: undefined });
}

export const modelVision = z.object({ model: choiceSchema, sees: z.boolean().nullable() });

/** Whether a model is sent pictures. Null goes back to what the server reports. */
export async function setModelVision(input: unknown): Promise<void> {
  const { model, sees } = parseInput(modelVision, input);
  await storeSettings({ [visionRow(await chosenModel(model))]: sees === null ? undefined : { sees } });
}

export function downloadBuiltinModel(): void {
  assertUsable({ provider: "builtin", id: "" });
  startDownload();
}
