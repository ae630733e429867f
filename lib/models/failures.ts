import { APICallError, InvalidResponseDataError, JSONParseError, TypeValidationError } from "@ai-sdk/provider";
import { FootnoteError, isFootnoteError, messageOf } from "@/lib/errors";
import { placeOf, settings } from "@/lib/settings";
import { clip, oneLine } from "@/lib/text";
import { PROVIDER_LABEL, type ProviderName } from "./chat-model";

export interface Diagnosis {
  /** What the person is told, if this turns out to be the last attempt. */
  error: FootnoteError;
  /** `transient` may pass by itself, `rate` passes after `waitSeconds`, and `final` will not pass. */
  kind: "transient" | "rate" | "final";
  waitSeconds?: number;
}

const KEY_SETTING = { groq: "GROQ_API_KEY", openai: "OPENAI_API_KEY", ollama: "OLLAMA_HOST" } as const;

function whenRefused(provider: ProviderName): string {
  const place =
    provider === "azure" || provider === "builtin" ? "AZURE_OPENAI_API_KEY" : placeOf(KEY_SETTING[provider]);
  return `Check ${place}${place.endsWith("Settings") ? "" : ", then restart Footnote"}`;
}

const whenUnreachable = (provider: ProviderName): string =>
  ({
    groq: "Check your connection and GROQ_BASE_URL",
    openai: `Check that it is running at ${placeOf("OPENAI_BASE_URL")}`,
    azure: "Check your connection and AZURE_OPENAI_ENDPOINT",
    ollama: `Start it with \`ollama serve\`, or check ${placeOf("OLLAMA_HOST")}`,
    builtin: "Free some memory",
  })[provider];

const addressOf = (provider: ProviderName): string =>
  ({
    groq: "GROQ_BASE_URL",
    openai: `${placeOf("OPENAI_BASE_URL")}, which usually ends in /v1`,
    azure: "AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_VERSION",
    ollama: placeOf("OLLAMA_HOST"),
    builtin: "the settings",
  })[provider];

/** A 404 may mean a missing model, but not when it is for the list of models, or is a web server's stock reply. */
function isWrongAddress({ url, statusCode, responseBody = "" }: APICallError, words: string): boolean {
  if (/\/(tags|models)$/.test(url)) return statusCode === 404 || statusCode === 200;
  return statusCode === 404 && /^((404 )?(page |resource )?not found)?$/i.test(words) && !/model/i.test(responseBody);
}

const TOO_LARGE =
  /context[_ ](length|size|window)|maximum context|prompt is too long|input token count|reduce the length/i;
const BAD_KEY = /invalid[_ ]api[_ ]key|api key not valid|valid api key/i;
const NO_MODEL = /model_not_found|model_decommissioned|DeploymentNotFound/;

/** Providers nest their message in different ways, and some repeat the key that they were sent. */
function providerWords(error: unknown): string {
  const body = APICallError.isInstance(error) ? error.responseBody : undefined;
  const raw = body ?? (error instanceof Error || typeof error === "string" ? messageOf(error) : JSON.stringify(error));
  const quoted = raw.match(/"(?:message|error)"\s*:\s*"((?:[^"\\]|\\.)*)"/)?.[1]?.replace(/\\(.)/g, "$1");
  let words = quoted ?? (/^\s*[<{[]/.test(raw) ? "" : raw);
  const { GROQ_API_KEY, OPENAI_API_KEY, AZURE_OPENAI_API_KEY } = settings();
  for (const key of [GROQ_API_KEY, OPENAI_API_KEY, AZURE_OPENAI_API_KEY]) if (key) words = words.replaceAll(key, "…");
  return clip(oneLine(words), 240).replace(/\.$/, "");
}

/** Turns whatever a provider call threw into advice, and says whether trying again can help. */
export function diagnose(provider: ProviderName, cause: unknown): Diagnosis {
  if (isFootnoteError(cause)) return { error: cause, kind: "final" };
  const label = PROVIDER_LABEL[provider];
  const call = APICallError.isInstance(cause) ? cause : undefined;
  const status = call?.statusCode;
  const words = providerWords(cause);
  const detail = words ? ` (${words})` : "";
  const evidence = `${call?.responseBody ?? ""} ${words}`;
  const say = (kind: Diagnosis["kind"], message: string): Diagnosis => ({
    kind,
    error: new FootnoteError("provider_failed", message, { cause }),
  });

  if ([JSONParseError, TypeValidationError].some((kind) => kind.isInstance(cause)))
    return say("transient", `${label} sent a reply that could not be read. Try again in a moment.`);
  if (InvalidResponseDataError.isInstance(cause))
    return say("transient", `${label} failed (the reply broke off). Try again in a moment.`);
  if (call && isWrongAddress(call, words))
    return say(
      "final",
      `${label} was not found at its address: something else answers there. Check ${addressOf(provider)}.`,
    );
  if (status === 413 || (status !== 429 && TOO_LARGE.test(evidence))) {
    const message = `${label} refused the prompt as too long${detail}. Lower CHAT_CONTEXT_TOKENS, or ask something shorter.`;
    return { kind: "final", error: new FootnoteError("prompt_too_large", message, { cause }) };
  }
  if (status === 401 || status === 403 || BAD_KEY.test(evidence)) {
    return say("final", `${label} refused the request${detail}. ${whenRefused(provider)}.`);
  }
  if (status === 404 || NO_MODEL.test(evidence)) {
    const pull = provider === "ollama" ? "get it with `ollama pull`, " : "";
    const message = `${label} does not offer this model${detail}. Choose another, ${pull}or change the default in ${settings().CHAT_MODEL ? "CHAT_MODEL" : "Settings"}.`;
    return { kind: "final", error: new FootnoteError("model_unavailable", message, { cause }) };
  }
  if (status === 402 || evidence.includes("insufficient_quota"))
    return say("final", `${label} has no credit left${detail}. Check your plan.`);
  if (status === 429) {
    const waitSeconds = Number(call?.responseHeaders?.["retry-after"]) || undefined;
    const when = waitSeconds && waitSeconds > 90 ? `in about ${Math.ceil(waitSeconds / 60)} minutes` : "in a minute";
    return {
      ...say("rate", `${label} has reached its rate limit. Try again ${when}, or raise your plan's limit.`),
      waitSeconds,
    };
  }
  if (call && !status)
    return say("transient", `${label} could not be reached. ${whenUnreachable(provider)}, then try again.`);
  if (status && status >= 400 && status < 500 && ![408, 409, 498].includes(status)) {
    return say("final", `${label} refused the request${detail}. Choose another model, or reword your message.`);
  }
  return say("transient", `${label} failed${detail}. Try again in a moment.`);
}
