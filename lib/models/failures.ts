import { APICallError, InvalidResponseDataError, JSONParseError, TypeValidationError } from "@ai-sdk/provider";
import { FootnoteError, isFootnoteError, messageOf, systemCodeOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { clip, oneLine } from "@/lib/text";
import { isNearby, type ModelServer } from "./servers";

export interface Diagnosis {
  /** What the person is told, if this turns out to be the last attempt. */
  error: FootnoteError;
  /** `transient` may pass by itself, `rate` passes after `waitSeconds`, and `final` will not pass. */
  kind: "transient" | "rate" | "final";
  waitSeconds?: number;
}

/** A stream that did not end as a whole reply does. `reason` is the server's word for it, if it gave one. */
export class BrokenReply extends Error {
  override readonly name = "BrokenReply";

  constructor(reason = "") {
    super(reason);
  }
}

function whenUnreachable(server: ModelServer): string {
  if (server.protocol === "builtin") return "Free some memory";
  if (server.protocol === "ollama") return `Start it with \`ollama serve\`, or check ${server.addressPlace}`;
  return `Check ${isNearby(server) ? "that it is running at" : "your connection and"} ${server.addressPlace}`;
}

function isDropped(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return (
    /^(UND_ERR_(SOCKET|RES_CONTENT)|ECONNRESET|EPIPE|ETIMEDOUT)/.test(systemCodeOf(error)) || isDropped(error.cause)
  );
}

/** A 404 may mean a missing model, but not when it is for the list of models, or is a web server's stock reply. */
function isWrongAddress({ url, statusCode, responseBody = "" }: APICallError, words: string): boolean {
  if (/\/(tags|models)$/.test(url)) return statusCode === 404 || statusCode === 200;
  return statusCode === 404 && /^((404 )?(page |resource )?not found)?$/i.test(words) && !/model/i.test(responseBody);
}

const TOO_LARGE =
  /context[_ ](length|size|window)|maximum context|prompt is too long|input token count|reduce the length|input (length|tokens) exceeds?/i;
const BAD_KEY = /invalid[_ ]api[_ ]key|api key not valid|valid api key/i;
const NO_MODEL = /model_not_found|model_decommissioned|DeploymentNotFound/;

/** Providers nest their message in different ways, and some repeat the key that they were sent. */
function providerWords({ key }: ModelServer, error: unknown): string {
  const body = APICallError.isInstance(error) ? error.responseBody : undefined;
  const raw = body ?? (error instanceof Error || typeof error === "string" ? messageOf(error) : JSON.stringify(error));
  const quoted = raw
    .match(/"(?:message|error)"\s*:\s*"((?:[^"\\]|\\.)*)"/)?.[1]
    ?.replace(/\\n/g, " ")
    .replace(/\\(.)/g, "$1");
  const words = quoted ?? (/^\s*[<{[]/.test(raw) ? "" : raw);
  return clip(oneLine(key ? words.replaceAll(key, "…") : words), 240).replace(/\.$/, "");
}

/** A 429 that no wait will mend, or else how long to wait. Google puts both in the body, and asks for a wait regardless. */
function readRateLimit({ responseBody = "", responseHeaders }: APICallError): { spent?: string; waitSeconds?: number } {
  if (/\blimit: 0\b|"quotaValue":\s*"0"/.test(responseBody))
    return { spent: "gives your plan no quota for this model. Choose another model, or raise your plan" };
  if (/"quotaId":\s*"[^"]*PerDay/.test(responseBody))
    return {
      spent: "has reached today’s quota for this model. Choose another model, try tomorrow, or raise your plan",
    };
  const asked = responseHeaders?.["retry-after"] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  return { waitSeconds: Number(asked) || undefined };
}

/** Turns whatever a provider call threw into advice, and says whether trying again can help. */
export function diagnose(server: ModelServer, cause: unknown): Diagnosis {
  if (isFootnoteError(cause)) return { error: cause, kind: "final" };
  const { label, protocol, keyPlace, addressPlace } = server;
  const call = APICallError.isInstance(cause) ? cause : undefined;
  const status = call?.statusCode;
  const words = providerWords(server, cause);
  const detail = words ? ` (${words})` : "";
  const evidence = `${call?.responseBody ?? ""} ${words}`;
  const say = (kind: Diagnosis["kind"], message: string): Diagnosis => ({
    kind,
    error: new FootnoteError("provider_failed", message, { cause }),
  });

  if ([JSONParseError, TypeValidationError].some((kind) => kind.isInstance(cause)))
    return say("transient", `${label} sent a reply that could not be read. Try again in a moment.`);
  if (InvalidResponseDataError.isInstance(cause))
    return say("transient", `${label}’s answer broke off. Try again in a moment.`);
  if (cause instanceof Error && cause.name === "BrokenReply" && !TOO_LARGE.test(words))
    return say("transient", `${label}’s answer broke off${detail}. Try again in a moment.`);
  if (isDropped(cause) && (!call || status === 200))
    return say("transient", `${label} dropped the connection before the answer was finished. Try again.`);
  if (call && isWrongAddress(call, words))
    return say(
      "final",
      `${label} was not found at its address: something else answers there. Check ${addressPlace}${protocol === "openai" ? ", which usually ends in /v1" : ""}.`,
    );
  if (status === 413 || (status !== 429 && TOO_LARGE.test(evidence))) {
    const message = `${label} refused the prompt as too long${detail}. Lower this model’s window in Settings, or ask something shorter.`;
    return { kind: "final", error: new FootnoteError("prompt_too_large", message, { cause }) };
  }
  if (status === 401 || status === 403 || BAD_KEY.test(evidence)) {
    const restart = keyPlace.endsWith("Settings") ? "" : ", then restart Footnote";
    return say("final", `${label} refused the request${detail}. Check ${keyPlace}${restart}.`);
  }
  if (status === 404 || NO_MODEL.test(evidence)) {
    const pull = protocol === "ollama" ? "get it with `ollama pull`, " : "";
    const message = `${label} does not offer this model${detail}. Choose another, ${pull}or change the default in ${settings().CHAT_MODEL ? "CHAT_MODEL" : "Settings"}.`;
    return { kind: "final", error: new FootnoteError("model_unavailable", message, { cause }) };
  }
  if (status === 402 || evidence.includes("insufficient_quota"))
    return say("final", `${label} has no credit left${detail}. Check your plan.`);
  if (call && status === 429) {
    const { spent, waitSeconds } = readRateLimit(call);
    if (spent) {
      const message = `${label} ${spent}${detail}.`;
      return { kind: "final", error: new FootnoteError("model_unavailable", message, { cause }) };
    }
    const when = waitSeconds && waitSeconds > 90 ? `in about ${Math.ceil(waitSeconds / 60)} minutes` : "in a minute";
    return {
      ...say("rate", `${label} has reached its rate limit${detail}. Try again ${when}, or raise your plan's limit.`),
      waitSeconds,
    };
  }
  if (call && !status)
    return say("transient", `${label} could not be reached. ${whenUnreachable(server)}, then try again.`);
  if (status && status >= 400 && status < 500 && ![408, 409, 498].includes(status)) {
    return say("final", `${label} refused the request${detail}. Choose another model, or reword your message.`);
  }
  return say("transient", `${label} failed${detail}. Try again in a moment.`);
}
