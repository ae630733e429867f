import { APICallError } from "@ai-sdk/provider";
import { defaultSettingsMiddleware, generateText, type ModelMessage, wrapLanguageModel, zodSchema } from "ai";
import type { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { logError, messageOf } from "@/lib/errors";
import { storable } from "@/lib/text";
import { budgetFor } from "./budget";
import { logged } from "./call-log";
import type { ChatModel, ModelChoice, ModelRole } from "./chat-model";
import { loadedModel } from "./choose";
import { diagnose } from "./failures";
import { learn } from "./learned";
import { withoutReasoning } from "./reasoning";
import { learnFromFailure, learnRateLimit } from "./refusals";
import { type Wait, withRetries } from "./retry";
import { secondsFor, takePlace } from "./speed";
import { type Transcript, transcripts } from "./transcripts";

export interface Question<Schema extends z.ZodType> {
  actor: Actor;
  /** The thread's own model, where it has chosen one. The fast model is then of the same provider. */
  choice: ModelChoice | null;
  /** For the rare question that is worth the chat model. */
  role?: ModelRole;
  purpose: string;
  /** Must describe the JSON that is wanted, since not every server takes a schema. */
  instructions: string;
  /** Earlier turns that show how to reply, which a small model follows better than it does instructions. */
  examples?: [prompt: string, reply: string][];
  /** Builds the prompt within the given number of tokens. */
  prompt(tokens: number): string;
  schema: Schema;
  /** Room for the JSON, which is expected to take about half of it. Reasoning gets more beside. */
  outputTokens: number;
  /** A `quick` call stands before someone's first token. It gets one attempt, of a few seconds. */
  urgency: "quick" | "patient";
  signal?: AbortSignal;
  onWait?(wait: Wait): void;
}

/** The longest that a call may be expected to take, and still be begun. */
const MOST_SECONDS = { quick: 8, patient: 600 };
const LEAST_TIME_OUT = { measured: 30, assumed: 180 };
const EXAMPLES_SHARE = 0.7;
const REASONING_TOKENS = 4_000;

/** Finds the JSON object in a reply, inside think tags, code fences or chatter. */
export function readJson<Schema extends z.ZodType>(reply: string, schema: Schema): z.output<Schema> | undefined {
  const text = withoutReasoning(reply);
  try {
    const json = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
    return schema.safeParse(JSON.parse(json, (_, value) => (typeof value === "string" ? storable(value) : value))).data;
  } catch {
    return undefined;
  }
}

/** Resolves to the model's reply, or to undefined if it is too slow to be asked. */
async function generate<Schema extends z.ZodType>(
  model: ChatModel,
  question: Question<Schema>,
  sendSchema: boolean,
): Promise<string | undefined> {
  const { actor, purpose, instructions, urgency, signal } = question;
  const { profile, server } = model;
  const { speed, window, countTokens } = profile;
  const budget = budgetFor(profile);
  // Where the allowance is counted by the minute, room that is asked for and not used is paid for all the same.
  const thinking =
    profile.reasoning === "none" ? 0 : Math.min(REASONING_TOKENS, Math.floor(profile.tokensPerMinute / 12));
  const outputTokens = Math.min(budget.outputTokens, question.outputTokens + thinking);
  // A small window has room for the first few examples only.
  const all = question.examples ?? [];
  const examples = all.filter(
    (_, at) => countTokens(instructions + all.slice(0, at + 1).join()) < budget.promptTokens * EXAMPLES_SHARE,
  );
  const prompt = question.prompt(Math.min(budget.promptTokens - countTokens(instructions + examples.join()), 4_000));
  const promptTokens = countTokens(instructions + examples.join() + prompt);
  const messages = [...examples.flat(), prompt].map(
    (content, at): ModelMessage => ({ role: at % 2 ? "assistant" : "user", content }),
  );
  if (profile.local && secondsFor(speed, promptTokens, question.outputTokens / 2) > MOST_SECONDS[urgency])
    return undefined;

  const responseFormat = sendSchema
    ? ({ type: "json", name: purpose, schema: await zodSchema(question.schema).jsonSchema } as const)
    : undefined;
  const longest = 2 * secondsFor(speed, promptTokens, outputTokens);
  const place = takePlace(model, longest);
  const least = LEAST_TIME_OUT[speed.measured ? "measured" : "assumed"];
  const seconds = urgency === "quick" ? MOST_SECONDS.quick : Math.max(least, longest) + place.waitSeconds;
  const publish = (outcome: Partial<Transcript>): void =>
    transcripts.publish({
      purpose,
      instructions,
      messages,
      reply: "",
      ...outcome,
    });
  try {
    const result = await logged({ actor, purpose, provider: server.name, model: model.id, signal }, () =>
      generateText({
        model: wrapLanguageModel({
          model: model.language,
          middleware: defaultSettingsMiddleware({ settings: { responseFormat } }),
        }),
        instructions,
        messages,
        maxOutputTokens: outputTokens,
        ...model.options?.({ brief: true, window, outputTokens }),
        abortSignal: AbortSignal.any([...(signal ? [signal] : []), AbortSignal.timeout(Math.ceil(seconds * 1_000))]),
        maxRetries: 0,
      }).finally(place.leave),
    );
    learnRateLimit(model, result.finalStep.response.headers);
    publish({ reply: result.text, usage: result.usage });
    return result.text;
  } catch (error) {
    publish({ error: messageOf(error) });
    learnFromFailure(model, error, promptTokens, outputTokens);
    const refused = APICallError.isInstance(error) && error.statusCode === 400 ? error : undefined;
    if (!sendSchema || !refused) {
      // It is not tried again: a server that has stalled once would hold this place for as long again.
      if (error instanceof Error && error.name === "TimeoutError") throw diagnose(server, error).error;
      throw error;
    }
    if (/response_format/.test(refused.responseBody ?? "")) learn(model, { refusedSchema: true });
    return generate(model, question, false);
  }
}

/**
 * Asks the fast model for a small piece of JSON. Every caller has a local way to go on without it, so no model,
 * one that is too slow, a failure and unusable output all give undefined. Throws only when the signal aborts.
 */
export async function askFastModel<Schema extends z.ZodType>(
  question: Question<Schema>,
): Promise<z.output<Schema> | undefined> {
  const { signal, onWait, urgency } = question;
  try {
    const model = await loadedModel(question.role ?? "fast", question.choice);
    if (!model) return undefined;
    const retrying = { signal, onWait, patienceSeconds: urgency === "quick" ? 0 : 90 };
    const reply = await withRetries(model.server, retrying, () => generate(model, question, model.profile.json));
    return reply === undefined ? undefined : readJson(reply, question.schema);
  } catch (error) {
    signal?.throwIfAborted();
    logError(question.purpose, error);
    return undefined;
  }
}
