import { APICallError } from "@ai-sdk/provider";
import { z } from "zod";
import {
  CONNECTION_NAMES,
  type ConnectionName,
  type ConnectionValues,
  fieldsOf,
  isConnectionName,
  lockOn,
  NAMED_PREFIX,
  OLLAMA_SUGGESTION,
  PRESET_NAMES,
  PRESETS,
  type Preset,
  RIVAL,
  TEST_SYMBOL,
} from "@/lib/connections";
import { loadStoredSettings, stored, storeSettings } from "@/lib/db/stored-settings";
import { FootnoteError, isFootnoteError, notFound } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import type { ModelChoice } from "@/lib/models/chat-model";
import { defaultChoice, isUsable } from "@/lib/models/choose";
import { providerOf } from "@/lib/models/providers/providers";
import { fixedServers, isNearby, type ModelServer, namedServer } from "@/lib/models/servers";
import { parseSetting, type Settings, settings } from "@/lib/settings";
import { count } from "@/lib/text";
import { fetchQuote } from "@/lib/tools/built-in/stock-price";
import { trySearching } from "@/lib/tools/web-search/search";

/** Setting up providers from the page. A key goes in here, and never comes out. */

export interface Connection {
  name: string;
  /** Only of a server that the person has named. */
  preset?: Preset;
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

const rowOf = (name: string): `server ${string}` => `${NAMED_PREFIX}${name}`;

function namedConnections(): Connection[] {
  const { values, unreadable } = stored();
  return [...Object.keys(values), ...unreadable]
    .filter((row) => row.startsWith(NAMED_PREFIX))
    .map((row) => {
      const name = row.slice(NAMED_PREFIX.length);
      const { preset = "compatible", address } = values[rowOf(name)] ?? {};
      return { name, preset, state: address ? "stored" : "unreadable", address };
    });
}

export async function listConnections(): Promise<Connections> {
  await loadStoredSettings();
  const { CHAT_MODEL, MODEL_PROVIDER } = settings();
  return {
    connections: [...CONNECTION_NAMES.map(describe), ...namedConnections()],
    defaultModel: defaultChoice(),
    modelLockedBy: CHAT_MODEL ? "CHAT_MODEL" : undefined,
    onlyProvider: MODEL_PROVIDER,
  };
}

const nameSchema = z
  .string()
  .trim()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,39}$/u,
    "must be a name of at most 40 letters, digits, spaces, dots and dashes",
  )
  .refine((name) => !/^(azure|builtin|none)$/i.test(name), "is a name that Footnote keeps for itself");
const field = z.string().trim().max(2_000).optional();

export const connectionValues = z.object({ address: field, key: field, preset: z.enum(PRESET_NAMES).optional() });

function assertPlain(address: string | undefined): void {
  const url = address ? new URL(address) : undefined;
  if (url && (url.username || url.password || url.search || url.hash))
    throw new FootnoteError("invalid_request", "The address cannot hold a password, a ? or a #.");
}

function parseValues(name: ConnectionName, input: unknown): ConnectionValues {
  const given = parseInput(connectionValues, input);
  const fields = fieldsOf(name).map(([field, setting], index) => {
    const text = given[field];
    if (!text && index === 0) throw new FootnoteError("invalid_request", `Enter the ${field}.`);
    return [field, text ? parseSetting(setting, text, `The ${field}`) : undefined];
  });
  const values: ConnectionValues = Object.fromEntries(fields);
  assertPlain(values.address);
  return values;
}

/** Says only what kind of failure it was: the address could be anything's, and its reply is not the page's to read. */
function whyNot(error: unknown, server: ModelServer): string {
  const call = APICallError.isInstance(error) ? error : undefined;
  if (call && !call.statusCode)
    return server.protocol === "openai" || isNearby(server)
      ? "Nothing answered at this address. Check that the server is running, and that Footnote’s machine can reach it."
      : `${server.label} could not be reached. Check your connection.`;
  if (call?.statusCode === 401 || call?.statusCode === 403 || call?.responseBody?.includes("API_KEY_INVALID"))
    return server.key
      ? "The key was refused. Copy it again, whole."
      : "The server refused the request. It may need a key.";
  if (call?.statusCode === 429 || (call?.statusCode ?? 0) >= 500) return "The server is busy or failing. Try again.";
  return `No list of models was found at this address.${server.protocol === "openai" ? " It usually ends in /v1." : ""}`;
}

async function checkServer(server: ModelServer): Promise<string> {
  const models = await providerOf(server)
    .list(server)
    .catch((error: unknown) => {
      throw new FootnoteError("not_connected", whyNot(error, server));
    });
  if (!models.length) {
    const remedy = server.protocol === "ollama" ? `Get one with \`${OLLAMA_SUGGESTION}\`` : "Load one";
    throw new FootnoteError("not_connected", `It answers, but has no chat model. ${remedy}, then connect again.`);
  }
  const unused =
    isUsable(server.name) || !settings().MODEL_PROVIDER ? "" : " It is not used while MODEL_PROVIDER names another.";
  return `Connected. It offers ${count(models.length, "chat model")}.${unused}`;
}

async function check(name: ConnectionName, candidate: Settings): Promise<string> {
  const server = fixedServers(candidate).find((each) => each.name === name);
  if (server) return checkServer(server);
  if (name === "stocks") {
    await fetchQuote(TEST_SYMBOL, candidate, AbortSignal.timeout(20_000));
    return `Connected. It gave a price for ${TEST_SYMBOL}.`;
  }
  await trySearching(candidate);
  return "Connected. A test search worked.";
}

/** A name that is also a preset's needs no `preset`. */
async function connectNamed(name: string, input: unknown): Promise<{ message: string }> {
  const given = parseInput(connectionValues, input);
  const preset = given.preset ?? stored().values[rowOf(name)]?.preset ?? PRESET_NAMES.find((each) => each === name);
  const typed = given.address || (preset && PRESETS[preset].address);
  if (!typed)
    throw new FootnoteError(
      "invalid_request",
      preset
        ? "Enter the address."
        : `The name must be one of ${CONNECTION_NAMES.join(", ")}, or come with a model server’s address.`,
    );
  if (preset && PRESETS[preset].needsKey && !given.key) throw new FootnoteError("invalid_request", "Enter the key.");
  const values = {
    preset: preset ?? "compatible",
    address: parseSetting(preset === "ollama" ? "OLLAMA_HOST" : "OPENAI_BASE_URL", typed, "The address") ?? "",
    key: given.key ? parseSetting("OPENAI_API_KEY", given.key, "The key") : undefined,
  };
  assertPlain(values.address);
  const message = await checkServer(namedServer(name, values));
  await storeSettings({ [rowOf(name)]: values });
  return { message };
}

/** Tries the service, and stores its address and key only if that worked. They are in use from then on. */
export async function connect(given: unknown, input: unknown): Promise<{ message: string }> {
  const name = parseInput(nameSchema, given);
  if (!isConnectionName(name)) return connectNamed(name, input);
  if (parseInput(connectionValues, input).preset)
    throw new FootnoteError("conflict", `There is a connection called ${name} already. Give this one another name.`);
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
  await storeSettings({ [name]: values, ...(rival && { [rival]: undefined }) });
  return { message };
}

export async function disconnect(given: unknown): Promise<void> {
  const name = parseInput(nameSchema, given);
  if (!isConnectionName(name) && !namedConnections().some((each) => each.name === name)) throw notFound("connection");
  await storeSettings({
    [isConnectionName(name) ? name : rowOf(name)]: undefined,
    ...(stored().values.model?.provider === name && { model: undefined }),
  });
}
