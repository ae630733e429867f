import { jsonSchema, type ModelMessage, streamText } from "ai";
import type { Actor } from "@/lib/db/client";
import { FootnoteError, messageOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { count } from "@/lib/text";
import { logged } from "./call-log";
import type { ChatModel } from "./chat-model";
import { diagnose } from "./failures";
import { PICTURE_TOKENS, picturesIn, refusesPictures, wordsIn } from "./pictures";
import { type Reply, readReply } from "./read-reply";
import type { ReasoningSink } from "./reasoning";
import { learnFromFailure } from "./refusals";
import { type Wait, withRetries } from "./retry";
import { learnSpeed, secondsFor, takePlace } from "./speed";
import { garbledCall, refusesTools, type ToolOffer, tokensOf } from "./tool-calling";
import { type Transcript, transcripts } from "./transcripts";

export interface ReplyRequest {
  actor: Actor;
  model: ChatModel;
  instructions: string;
  messages: ModelMessage[];
  tools: ToolOffer[];
  /** After a tool's result, a model may have nothing to add. */
  mayBeEmpty: boolean;
  outputTokens: number;
  signal: AbortSignal;
  /** Nothing is passed on before this. */
  ready: Promise<void>;
  sink: ReasoningSink;
  onWait(wait: Wait): void;
}

const PATIENCE_SECONDS = 180;
const SILENCE_SECONDS = 180;
/** A local model that has not been timed may read as slowly as this, in tokens a second. */
const SLOWEST_READING = 10;

/** How long a server may send nothing. Before the first token it also gets three times what the prompt should take to read. */
function silenceAllowed(
  { profile }: ChatModel,
  promptTokens: number,
  waitSeconds: number,
): { first: number; later: number } {
  const { MODEL_SILENCE_SECONDS: chosen } = settings();
  if (chosen) return { first: chosen, later: chosen };
  const { local, speed } = profile;
  const reading = local && !speed.measured ? promptTokens / SLOWEST_READING : 3 * secondsFor(speed, promptTokens, 0);
  return { first: Math.ceil(SILENCE_SECONDS + reading + waitSeconds), later: SILENCE_SECONDS };
}

async function attempt(request: ReplyRequest, sink: ReasoningSink, promptTokens: number): Promise<Reply> {
  const { model, outputTokens } = request;
  const { window, speed } = model.profile;
  const place = takePlace(model, secondsFor(speed, promptTokens, outputTokens));
  const allowed = silenceAllowed(model, promptTokens, place.waitSeconds);
  const stalled = new AbortController();
  const watch = (seconds: number): NodeJS.Timeout => setTimeout(() => stalled.abort(seconds), seconds * 1_000);
  let watchdog = watch(allowed.first);
  const onProgress = (): void => {
    clearTimeout(watchdog);
    watchdog = watch(allowed.later);
  };
  const tools = request.tools.map(({ name, description, schema }) => [
    name,
    { description, inputSchema: jsonSchema(schema) },
  ]);
  try {
    const sentAt = performance.now();
    const { stream } = streamText({
      model: model.language,
      instructions: request.instructions,
      messages: request.messages,
      tools: tools.length ? Object.fromEntries(tools) : undefined,
      maxOutputTokens: outputTokens,
      ...model.options?.({ brief: false, window, outputTokens }),
      abortSignal: AbortSignal.any([request.signal, stalled.signal]),
      maxRetries: 0,
      onError: () => {}, // errors arrive in the stream
    });
    await request.ready.catch((cause: unknown) => {
      // No fault of the provider's, so it is not tried again.
      throw new FootnoteError("internal", "The answer’s sources could not be stored.", { cause });
    });
    const reply = await readReply(model, stream, sink, { sentAt, onProgress });
    if (reply.timing && place.alone) learnSpeed(model, reply.timing);
    return reply;
  } catch (error) {
    request.signal.throwIfAborted();
    learnFromFailure(model, error, promptTokens, outputTokens);
    if (!stalled.signal.aborted) throw error;
    const silence = count(stalled.signal.reason, "second");
    throw new FootnoteError("provider_failed", `${model.server.label} sent nothing for ${silence}. Try again.`);
  } finally {
    place.leave();
    clearTimeout(watchdog);
    stalled.abort(); // closes the connection, whichever way the loop was left
  }
}

/** Streams one reply. Failures are retried only until the first text has been passed on, so nothing is ever doubled. */
export function streamReply(request: ReplyRequest): Promise<Reply> {
  const { actor, model, instructions, messages, tools, mayBeEmpty, signal, onWait } = request;
  const { server, profile } = model;
  const promptTokens =
    profile.countTokens(instructions + wordsIn(messages)) + tokensOf(tools) + picturesIn(messages) * PICTURE_TOKENS;
  let written = "";
  const sink: ReasoningSink = {
    reasoning: request.sink.reasoning,
    text(text) {
      const piece = written ? text : text.trimStart();
      written += piece;
      if (piece) request.sink.text(piece);
    },
    retract() {
      if (written) request.sink.retract();
      written = "";
    },
  };
  const publish = (outcome: Partial<Transcript>): void =>
    transcripts.publish({ purpose: "answer", instructions, messages, reply: written, ...outcome });

  async function once(): Promise<Reply> {
    try {
      const reply = await attempt(request, sink, promptTokens);
      if (!(written || reply.calls.length || reply.cutShort || mayBeEmpty)) {
        if (!tools.length) throw new Error("the reply was empty");
        reply.toolsRefused = true;
      }
      publish({ usage: reply.usage });
      return reply;
    } catch (error) {
      publish({ error: messageOf(error) });
      if (signal.aborted) throw error;
      const garbled = tools.length || mayBeEmpty ? garbledCall(error) : undefined;
      if (garbled) return { calls: [garbled] };
      if (!written && tools.length && refusesTools(model, error)) return { calls: [], toolsRefused: true };
      if (!written && picturesIn(messages) && refusesPictures(model, error))
        return { calls: [], picturesRefused: true };
      if (!written) throw error;
      throw new FootnoteError("provider_failed", diagnose(server, error).error.message, { cause: error });
    }
  }
  const estimate = (): number => promptTokens + profile.countTokens(written);
  const call = { actor, purpose: "answer", provider: server.name, model: model.id, signal, estimate };
  return withRetries(server, { signal, onWait, patienceSeconds: PATIENCE_SECONDS }, () => logged(call, once));
}
