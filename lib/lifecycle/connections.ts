import { APICallError } from "@ai-sdk/provider";
import { z } from "zod";
import {
  CONNECTION_NAMES,
  type ConnectionName,
  type ConnectionValues,
  fieldsOf,
  lockOn,
  RIVAL,
  TEST_SYMBOL,
} from "@/lib/connections";
import { asServer } from "@/lib/db/client";
import { loadStoredSettings, type Stored, stored, storeSettings } from "@/lib/db/stored-settings";
import { FootnoteError, isFootnoteError } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import { CHAT_MODELS_OF } from "@/lib/models/catalogue";
import type { ModelChoice } from "@/lib/models/chat-model";
import { assertUsable, choiceSchema, defaultChoice, isUsable, providerFor } from "@/lib/models/choose";
import { parseSetting, type Settings, settings } from "@/lib/settings";
import { count } from "@/lib/text";
import { fetchQuote } from "@/lib/tools/built-in/stock-price";
import { trySearching } from "@/lib/tools/web-search/search";

/** Setting up providers from the page. A key goes in here, and never comes out. */

export interface Connection {
  name: ConnectionName;
  /** `unreadable` was stored under another secret. */
  state: "unset" | "stored" | "environment" | "unreadable";
  /** The setting in the environment to which the page yields. */
  lockedBy?: string;
  /** Only of a stored one: the environment's may hold a password. */
  address?: string;
}

export interface Connections {
  connections: Connection[];
  defaultModel: ModelChoice | null;
  /** The setting in the environment that decides the default model, or the provider. */
  modelLockedBy?: "CHAT_MODEL";
  onlyProvider?: Settings["MODEL_PROVIDER"];
}

function describe(name: ConnectionName): Connection {
  const { environment } = settings();
  const lockedBy = lockOn(name, environment);
  const own = fieldsOf(name).some(([, setting]) => setting === lockedBy);
  if (lockedBy) return { name, state: own ? "environment" : "unset", lockedBy };
  const values = stored().values[name];
  if (values) return { name, state: "stored", address: values.address };
  return { name, state: stored().unreadable.includes(name) ? "unreadable" : "unset" };
}

export async function listConnections(): Promise<Connections> {
  await loadStoredSettings();
  const { CHAT_MODEL, MODEL_PROVIDER } = settings();
  return {
    connections: CONNECTION_NAMES.map(describe),
    defaultModel: defaultChoice(),
    modelLockedBy: CHAT_MODEL ? "CHAT_MODEL" : undefined,
    onlyProvider: MODEL_PROVIDER,
  };
}

const nameSchema = z.enum(CONNECTION_NAMES, `must be one of ${CONNECTION_NAMES.join(", ")}`);
const field = z.string().trim().max(2_000).optional();

export const connectionValues = z.object({ address: field, key: field });

function parseValues(name: ConnectionName, input: unknown): ConnectionValues {
  const given = parseInput(connectionValues, input);
  const fields = fieldsOf(name).map(([field, setting], index) => {
    const text = given[field];
    if (!text && index === 0) throw new FootnoteError("invalid_request", `Enter the ${field}.`);
    return [field, text ? parseSetting(setting, text, `The ${field}`) : undefined];
  });
  const values: ConnectionValues = Object.fromEntries(fields);
  const url = values.address ? new URL(values.address) : undefined;
  if (url && (url.username || url.password || url.search || url.hash))
    throw new FootnoteError("invalid_request", "The address cannot hold a password, a ? or a #.");
  return values;
}

/** Says only what kind of failure it was: the address could be anything's, and its reply is not the page's to read. */
function whyNot(error: unknown, name: ConnectionName): string {
  const call = APICallError.isInstance(error) ? error : undefined;
  if (call && !call.statusCode)
    return name === "groq"
      ? "Groq could not be reached. Check your connection."
      : "Nothing answered at this address. Check that the server is running, and that Footnote’s machine can reach it.";
  if (call?.statusCode === 401 || call?.statusCode === 403)
    return name === "ollama" ? "The server refused the request." : "The key was refused. Copy it again, whole.";
  if (call?.statusCode === 429 || (call?.statusCode ?? 0) >= 500) return "The server is busy or failing. Try again.";
  return `No list of models was found at this address.${name === "openai" ? " It usually ends in /v1." : ""}`;
}

async function check(name: ConnectionName, candidate: Settings): Promise<string> {
  if (name === "tavily" || name === "searxng") {
    await trySearching(candidate);
    return "Connected. A test search worked.";
  }
  if (name === "stocks") {
    await fetchQuote(TEST_SYMBOL, candidate, AbortSignal.timeout(20_000));
    return `Connected. It gave a price for ${TEST_SYMBOL}.`;
  }
  const models = await CHAT_MODELS_OF[name](candidate).catch((error: unknown) => {
    throw new FootnoteError("provider_failed", whyNot(error, name));
  });
  if (!models.length) {
    const remedy = name === "ollama" ? "Get one with `ollama pull qwen3:4b`" : "Load one";
    throw new FootnoteError("provider_failed", `It answers, but has no chat model. ${remedy}, then connect again.`);
  }
  const unused =
    isUsable(name) || !candidate.MODEL_PROVIDER ? "" : " It is not used while MODEL_PROVIDER names another.";
  return `Connected. It offers ${count(models.length, "chat model")}.${unused}`;
}

/** A conversation does not move to another provider because the default has. Its thread keeps the model that last answered. */
async function store(changes: Stored): Promise<void> {
  const before = providerFor(null) ?? "ollama";
  await storeSettings(changes);
  if ((providerFor(null) ?? "ollama") === before || before === "builtin" || before === "none") return;
  await asServer(
    (tx) => tx`
      update threads t set model = jsonb_build_object('provider', last.provider, 'id', last.model)
      from (
        select distinct on (thread_id) thread_id, details->>'provider' as provider, details->>'model' as model from messages
        where details->>'provider' is not null and text <> '' order by thread_id, created_at desc) last
      where t.id = last.thread_id and t.model is null and last.provider = ${before}`,
  );
}

/** Tries the service, and stores its address and key only if that worked. They are in use from then on. */
export async function connect(given: unknown, input: unknown): Promise<{ message: string }> {
  const name = parseInput(nameSchema, given);
  const lockedBy = lockOn(name, settings().environment);
  if (lockedBy)
    throw new FootnoteError("conflict", `${lockedBy} is set in the environment, which comes first. Change it there.`);
  const values = parseValues(name, input);
  const rival = RIVAL[name];
  const candidate = { ...settings() };
  for (const [, setting] of rival ? fieldsOf(rival) : []) candidate[setting] = undefined;
  for (const [field, setting] of fieldsOf(name)) candidate[setting] = values[field];
  const message = await check(name, candidate).catch((error: unknown) => {
    throw isFootnoteError(error) ? new FootnoteError("not_connected", error.message) : error;
  });
  await store({ [name]: values, ...(rival && { [rival]: undefined }) });
  return { message };
}

export async function disconnect(given: unknown): Promise<void> {
  const name = parseInput(nameSchema, given);
  await store({ [name]: undefined, ...(stored().values.model?.provider === name && { model: undefined }) });
}

export const defaultModel = z.object({ model: choiceSchema.nullable() });

/** The model of threads that have not chosen one. Null leaves it to the order of the providers. */
export async function setDefaultModel(input: unknown): Promise<void> {
  const { model } = parseInput(defaultModel, input);
  if (settings().CHAT_MODEL)
    throw new FootnoteError("conflict", "CHAT_MODEL is set in the environment, which comes first. Change it there.");
  if (model) assertUsable(model);
  await store({ model: model ?? undefined });
}
