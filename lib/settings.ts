import { homedir } from "node:os";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import type { StorableSetting } from "./connections";
import { FootnoteError } from "./errors";
import { parseHostEntry } from "./host-list";
import { singleton } from "./singleton";

const folders = envPaths("footnote", { suffix: "" });

function numberBetween(low: number, high: number, kind: "number" | "whole number" = "number") {
  const error = `must be a ${kind} from ${low} to ${high}`;
  return z.coerce
    .number({ error })
    .refine((value) => value >= low && value <= high && (kind === "number" || Number.isInteger(value)), error);
}

function oneOf<const Options extends readonly [string, ...string[]]>(...options: Options) {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(options, `must be one of ${options.join(", ")}`));
}

const fraction = numberBetween(0, 1);
const limit = numberBetween(0, 2_000_000_000, "whole number").optional();
const text = z.string().optional();
const list = z.string().transform((all) =>
  all
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean),
);
const key = z
  .string()
  .regex(/^[\x21-\x7e]+$/, "has a space or a character that no key contains")
  .optional();
const folder = z.string().transform((path) => resolve(path.replace(/^~(?=$|[\\/])/, homedir())));
const WEB_ADDRESS = { protocol: /^https?$/, error: "must be an address that starts with http:// or https://" };
const address = z.url(WEB_ADDRESS).transform((url) => url.replace(/\/+$/, ""));
const databaseUrl = z.url({
  protocol: /^postgres(ql)?$/,
  error: "must look like postgres://user:password@host:5432/database, with symbols in the password percent-encoded",
});

/** Ollama's own convention: the scheme and port are optional, and 0.0.0.0 means this machine. */
const ollamaHost = z
  .string()
  .transform((host) => (host.includes("://") ? host : `http://${host}${/:\d+\/?$/.test(host) ? "" : ":11434"}`))
  .transform((url) => url.replace(/\/\/(0\.0\.0\.0|(?=:))/, "//127.0.0.1").replace(/\/(api|v1)\/?$/, ""))
  .pipe(address);

const schema = z.object({
  PORT: numberBetween(1, 65_535, "whole number").default(3000),
  FOOTNOTE_HOST: z.string().default("127.0.0.1"),
  FOOTNOTE_ALLOW_NETWORK: oneOf("anyone-can-open-every-profile").optional(),
  FOOTNOTE_ALLOWED_HOSTS: list
    .refine((hosts) => hosts.every((host) => !host.includes("/")), "must list host names, without http://")
    .default([]),
  FOOTNOTE_HOST_MACHINE: z.hostname("must be a host name, without http://").optional(),
  FOOTNOTE_DATA_DIR: folder.default(folders.data),
  FOOTNOTE_MODELS_DIR: folder.default(resolve(folders.cache, "models")),
  FOOTNOTE_SECRET: z.string().min(32, "must have at least 32 characters").optional(),
  HF_ENDPOINT: address.default("https://huggingface.co"),

  SUPABASE_DB_URL: databaseUrl.optional(),
  DATABASE_URL: databaseUrl.optional(),
  DATABASE_POOL_SIZE: numberBetween(3, 1_000, "whole number").default(6),

  SUPABASE_URL: address.optional(),
  SUPABASE_PUBLISHABLE_KEY: key,
  SUPABASE_JWT_ISSUER: text,
  FOOTNOTE_ADMIN_EMAILS: list
    .refine((all) => all.every((each) => /^[^@]+@[^@]+$/.test(each)), "must list email addresses")
    .default([]),
  FOOTNOTE_SIGN_UP: oneOf("open", "invited").optional(),
  FOOTNOTE_REQUESTS_PER_MINUTE: limit,
  FOOTNOTE_MESSAGES_PER_MINUTE: limit,
  FOOTNOTE_STORAGE_MB: limit,
  FOOTNOTE_DAILY_TOKENS: limit,

  FOOTNOTE_MAX_ANSWERS: numberBetween(1, 100_000, "whole number").default(250),
  FOOTNOTE_SHUTDOWN_SECONDS: numberBetween(0, 3_600).optional(),
  FOOTNOTE_BACKUP_DAYS: numberBetween(0, 3_650, "whole number").default(7),
  FOOTNOTE_LOG_LEVEL: oneOf("info", "warn", "error").optional(),
  FOOTNOTE_METRICS_TOKEN: key.refine((token = "") => !token || token.length >= 16, "must have at least 16 characters"),
  FOOTNOTE_WORKER_METRICS_PORT: numberBetween(1, 65_535, "whole number").optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: address.optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: z.url(WEB_ADDRESS).optional(),
  OTEL_EXPORTER_OTLP_HEADERS: text,

  MODEL_PROVIDER: oneOf("groq", "openai", "azure", "anthropic", "gemini", "ollama", "builtin", "none").optional(),
  CHAT_MODEL: text,
  CRAG_MODEL: text,
  CHAT_CONTEXT_TOKENS: numberBetween(1024, 10_000_000, "whole number").optional(),
  MODEL_SILENCE_SECONDS: numberBetween(1, 3_600, "whole number").optional(),
  MODEL_IDLE_SECONDS: numberBetween(1, 604_800, "whole number").default(600),
  GROQ_API_KEY: key,
  GROQ_BASE_URL: address.default("https://api.groq.com/openai/v1"),
  OLLAMA_HOST: ollamaHost.optional(),
  OPENAI_BASE_URL: address.optional(),
  OPENAI_API_KEY: key,
  ANTHROPIC_API_KEY: key,
  ANTHROPIC_BASE_URL: address.default("https://api.anthropic.com/v1"),
  GEMINI_API_KEY: key,
  GEMINI_BASE_URL: address.default("https://generativelanguage.googleapis.com/v1beta"),
  AZURE_OPENAI_ENDPOINT: address.optional(),
  AZURE_OPENAI_API_KEY: key,
  AZURE_OPENAI_API_VERSION: text,
  AZURE_OPENAI_EMBEDDING_DEPLOYMENT: text,
  EMBEDDING_PROVIDER: oneOf("builtin", "ollama", "openai", "azure", "none").default("builtin"),
  EMBEDDING_MODEL: text,
  ENTAILMENT_MODEL: text,
  RERANKER_MODEL: text,
  TRANSCRIPTION_MODEL: text,
  RERANKER_DEADLINE_MS: numberBetween(1, 60_000, "whole number").default(1_000),

  TAVILY_API_KEY: key,
  TAVILY_BASE_URL: address.default("https://api.tavily.com"),
  SEARXNG_URL: address.optional(),
  FOOTNOTE_SEARCH_PAGES: numberBetween(0, 8, "whole number").default(3),
  FOOTNOTE_SEARCH_PAGES_SECONDS: numberBetween(1, 120, "whole number").default(6),
  FOOTNOTE_FETCH_FROM: oneOf("anywhere", "listed").optional(),
  FOOTNOTE_FETCH_HOSTS: list
    .refine(
      (hosts) => hosts.every(parseHostEntry),
      "must list hosts or ranges without http://, such as wiki.lan, 10.0.0.5:8080 or 10.0.0.0/8",
    )
    .default([]),

  STOCK_API_KEY: key,
  STOCK_BASE_URL: address.default("https://www.alphavantage.co"),
  FOOTNOTE_MCP_CONFIG: folder.optional(),
  EXPENSE_MCP_URL: z.url(WEB_ADDRESS).optional(),
  MANIM_EXECUTABLE: text,
  PYTHON_EXECUTABLE: text,
  MANIM_WITHOUT_SANDBOX: oneOf("scenes-can-read-my-files-and-use-the-network").optional(),

  CRAG_GATE_CONFIDENCE: fraction.default(0.9),
  CRAG_STRONG_SCORE: fraction.default(0.8),
  CRAG_WEAK_SCORE: fraction.default(0.35),
  CRAG_KEEP_SCORE: fraction.default(0.6),
  CRAG_GRADER: oneOf("local", "model").default("local"),
  MEMORY_SIMILARITY_WEIGHT: fraction.default(0.7),
  MEMORY_RECENCY_WEIGHT: fraction.default(0.15),
  MEMORY_IMPORTANCE_WEIGHT: fraction.default(0.15),
  MEMORY_RELEVANCE_FLOOR: fraction.default(0.3),
  MEMORY_RERANK: oneOf("on", "off").default("off"),

  // For commands.
  FOOTNOTE_URL: address.optional(),
  FOOTNOTE_API_KEY: key,
  FOOTNOTE_PROFILE: text,

  // Set by the launcher for the processes that it starts.
  FOOTNOTE_PACKAGE_DIR: folder.default(process.cwd()),
  FOOTNOTE_DB_SOCKET: text,
  FOOTNOTE_MODEL_SOCKET: text,
});

export type Environment = z.output<typeof schema>;
export type Settings = Environment & {
  cacheDir: string;
  databaseUrl: string | undefined;
  /** The settings before those stored from the page were laid over them. */
  environment: Environment;
};
export const settingsSchema: z.ZodObject = schema;
export const SETTING_NAMES: string[] = Object.keys(schema.shape);

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);
}

/** Both drivers would otherwise send the password, and everyone's data, in the clear. */
function withTls(databaseUrl: string | undefined): string | undefined {
  const url = URL.parse(databaseUrl ?? "");
  if (!url?.hostname || isLoopback(url.hostname) || ["sslmode", "ssl"].some((name) => url.searchParams.has(name)))
    return databaseUrl;
  url.searchParams.set("sslmode", "require");
  return url.href;
}

/** The first way in which settings that are each valid fail to make sense together. */
function conflictIn(s: Environment): string | undefined {
  if (s.SUPABASE_URL && !s.SUPABASE_PUBLISHABLE_KEY) return "SUPABASE_URL needs SUPABASE_PUBLISHABLE_KEY";
  if (s.SUPABASE_PUBLISHABLE_KEY?.startsWith("sb_secret_"))
    return "SUPABASE_PUBLISHABLE_KEY holds the secret key, which Footnote does not need; use the publishable one";
  if (!s.SUPABASE_URL && (s.FOOTNOTE_ADMIN_EMAILS.length || s.FOOTNOTE_SIGN_UP === "invited"))
    return "FOOTNOTE_ADMIN_EMAILS and FOOTNOTE_SIGN_UP are for accounts, which need SUPABASE_URL";
  if (s.FOOTNOTE_SIGN_UP === "invited" && !s.FOOTNOTE_ADMIN_EMAILS.length)
    return "FOOTNOTE_SIGN_UP=invited needs FOOTNOTE_ADMIN_EMAILS, or nobody could invite anyone";
  if (!isLoopback(s.FOOTNOTE_HOST) && !s.FOOTNOTE_ALLOW_NETWORK && !s.SUPABASE_URL) {
    return "FOOTNOTE_HOST opens Footnote to the network, and profiles have no passwords; to accept that, set FOOTNOTE_ALLOW_NETWORK=anyone-can-open-every-profile";
  }
  if (s.FOOTNOTE_WORKER_METRICS_PORT && !s.FOOTNOTE_METRICS_TOKEN)
    return "FOOTNOTE_WORKER_METRICS_PORT needs FOOTNOTE_METRICS_TOKEN";
  if (s.CRAG_WEAK_SCORE > s.CRAG_STRONG_SCORE) return "CRAG_WEAK_SCORE cannot be above CRAG_STRONG_SCORE";

  const azure = s.AZURE_OPENAI_ENDPOINT && s.AZURE_OPENAI_API_KEY;
  const openai = s.OPENAI_BASE_URL ?? s.OPENAI_API_KEY;
  for (const maker of ["GROQ", "ANTHROPIC", "GEMINI"] as const)
    if (s.MODEL_PROVIDER === maker.toLowerCase() && !s[`${maker}_API_KEY`])
      return `MODEL_PROVIDER=${s.MODEL_PROVIDER} needs ${maker}_API_KEY`;
  for (const name of ["MODEL_PROVIDER", "EMBEDDING_PROVIDER"] as const) {
    if (s[name] === "openai" && !openai) return `${name}=openai needs OPENAI_BASE_URL or OPENAI_API_KEY`;
    if (s[name] === "azure" && !azure) return `${name}=azure needs AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY`;
  }
  if (s.MODEL_PROVIDER === "azure" && !s.CHAT_MODEL)
    return "MODEL_PROVIDER=azure needs CHAT_MODEL, the chat deployment's name";
  if (s.EMBEDDING_PROVIDER === "azure" && !(s.AZURE_OPENAI_EMBEDDING_DEPLOYMENT ?? s.EMBEDDING_MODEL)) {
    return "EMBEDDING_PROVIDER=azure needs AZURE_OPENAI_EMBEDDING_DEPLOYMENT";
  }
  return undefined;
}

/** Blank values count as unset. An error names the setting and never repeats its value, which may be a secret. */
export function parseSettings(environment: Record<string, string | undefined>): Settings {
  const given = Object.fromEntries(SETTING_NAMES.map((name) => [name, environment[name]?.trim() || undefined]));
  const { data, error } = schema.safeParse(given);
  const problem = data ? conflictIn(data) : `${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}`;
  if (!data || problem) throw new FootnoteError("invalid_request", `${problem}.`);
  return {
    ...data,
    environment: data,
    cacheDir: folders.cache,
    databaseUrl: withTls(data.SUPABASE_DB_URL ?? data.DATABASE_URL),
  };
}

/** Reads a value from the page by the rules for the same setting in the environment. */
export function parseSetting(name: StorableSetting, value: string, label: string): string | undefined {
  const { data, error } = schema.shape[name].safeParse(value);
  if (error) throw new FootnoteError("invalid_request", `${label} ${error.issues[0]?.message}.`);
  return data;
}

/** Where to put a setting right, for an error's advice. */
export function placeOf(name: StorableSetting): string {
  return settings().environment[name] ? name : `the ${name.endsWith("KEY") ? "key" : "address"} in Settings`;
}

/** A variable that is no setting of Footnote's: PATH, or one that the file of MCP servers names. */
export function variable(name: string): string | undefined {
  return process.env[name];
}

export const hasAccounts = (): boolean => Boolean(settings().SUPABASE_URL);

/** The one place where the environment is read. */
export function settings(): Settings {
  return singleton("settings", () => parseSettings(process.env));
}
