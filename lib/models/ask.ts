import { APICallError } from "@ai-sdk/provider";
import { defaultSettingsMiddleware, generateText, wrapLanguageModel, zodSchema } from "ai";
import type { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { logError } from "@/lib/errors";
import { storable } from "@/lib/text";
import { budgetFor, learnRateLimit } from "./budget";
import { logged } from "./call-log";
import type { ChatModel, ModelChoice } from "./chat-model";
import { serverModel } from "./choose";
import { type Wait, withRetries } from "./retry";

export interface Question<Schema extends z.ZodType> {
  actor: Actor;
  /** The thread's own model, where it has chosen one. The fast model is then of the same provider. */
  choice: ModelChoice | null;
  purpose: string;
  /** Must describe the JSON that is wanted, since not every server takes a schema. */
  instructions: string;
  /** Builds the prompt within the given number of tokens. */
  prompt(tokens: number): string;
  schema: Schema;
  /** Room for the reply, with any reasoning. 800 by default. */
  outputTokens?: number;
  /** Set when a person is waiting: there is then one quick attempt, unless `onWait` can show them a wait. */
  signal?: AbortSignal;
  onWait?(wait: Wait): void;
}

const isQuick = ({ signal, onWait }: Question<z.ZodType>): boolean => signal !== undefined && !onWait;

/** Finds the JSON object in a reply, inside think tags, code fences or chatter. */
export function readJson<Schema extends z.ZodType>(reply: string, schema: Schema): z.output<Schema> | undefined {
  const text = reply.replace(/^[\s\S]*<\/think>/, "");
  try {
    const json = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
    return schema.safeParse(JSON.parse(json, (_, value) => (typeof value === "string" ? storable(value) : value))).data;
  } catch {
    return undefined;
  }
}

async function generate<Schema extends z.ZodType>(
  model: ChatModel,
  question: Question<Schema>,
  sendSchema: boolean,
): Promise<string> {
  const { actor, purpose, instructions, signal } = question;
  const budget = budgetFor(model);
  const outputTokens = Math.min(budget.outputTokens, question.outputTokens ?? 800);
  const responseFormat = sendSchema
    ? ({ type: "json", name: purpose, schema: await zodSchema(question.schema).jsonSchema } as const)
    : undefined;
  try {
    const result = await logged({ actor, purpose, provider: model.provider, model: model.id, signal }, () =>
      generateText({
        model: wrapLanguageModel({
          model: model.language,
          middleware: defaultSettingsMiddleware({ settings: { responseFormat } }),
        }),
        instructions,
        prompt: question.prompt(Math.min(budget.promptTokens - instructions.length / 3, 4_000)),
        maxOutputTokens: outputTokens,
        providerOptions: model.options?.(outputTokens),
        abortSignal: AbortSignal.any([
          ...(signal ? [signal] : []),
          AbortSignal.timeout(isQuick(question) ? 8_000 : 180_000),
        ]),
        maxRetries: 0,
      }),
    );
    learnRateLimit(model, result.finalStep.response.headers);
    return result.text;
  } catch (error) {
    if (sendSchema && APICallError.isInstance(error) && error.statusCode === 400)
      return generate(model, question, false);
    throw error;
  }
}

/**
 * Asks the fast model for a small piece of JSON. Every caller has a local way to go on without it, so no capable
 * model, a failure and unusable output all give undefined. Throws only when the signal aborts.
 */
export async function askFastModel<Schema extends z.ZodType>(
  question: Question<Schema>,
): Promise<z.output<Schema> | undefined> {
  const { signal, onWait } = question;
  try {
    const model = await serverModel("fast", question.choice);
    if (!model) return undefined;
    const reply = await withRetries(
      model.provider,
      { signal, onWait, patienceSeconds: isQuick(question) ? 0 : 90 },
      () => generate(model, question, true),
    );
    return readJson(reply, question.schema);
  } catch (error) {
    signal?.throwIfAborted();
    logError(question.purpose, error);
    return undefined;
  }
}
