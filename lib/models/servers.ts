import { createHash } from "node:crypto";
import { NAMED_PREFIX, PRESETS, type StorableSetting } from "@/lib/connections";
import { stored } from "@/lib/db/stored-settings";
import { placeOf, type Settings, settings } from "@/lib/settings";

export type Protocol = "groq" | "azure" | "openai" | "anthropic" | "gemini" | "ollama" | "builtin";

/** Somewhere that serves models: a connection from the environment or from Settings, or the built-in model's process. */
export interface ModelServer {
  /** What a choice, an answer and the log of calls give as `provider`. */
  name: string;
  protocol: Protocol;
  /** What a sentence about it starts with. */
  label: string;
  address: string;
  key?: string;
  /** Where its key and its address are put right, for an error's advice. */
  keyPlace: string;
  addressPlace: string;
}

const IN_SETTINGS = { keyPlace: "the key in Settings", addressPlace: "the address in Settings" };
const OPENAI = "https://api.openai.com/v1";

export const BUILTIN_SERVER: ModelServer = {
  name: "builtin",
  protocol: "builtin",
  label: "The built-in model",
  address: "builtin",
  ...IN_SETTINGS,
};

/** These makers also imitate OpenAI's API, in part. Given that address, Footnote uses their own. */
const MAKERS = new Map<string, [Protocol, root: string]>([
  ["api.anthropic.com", ["anthropic", "/v1"]],
  ["generativelanguage.googleapis.com", ["gemini", "/v1beta"]],
  ["api.groq.com", ["groq", "/openai/v1"]],
]);

function compatibleAt(address: string): Pick<ModelServer, "protocol" | "address"> {
  const { hostname, origin } = new URL(address);
  const maker = MAKERS.get(hostname);
  return maker ? { protocol: maker[0], address: origin + maker[1] } : { protocol: "openai", address };
}

/** The makers' own SDKs take the bare origin, so people set an address both ways. */
const withRoot = (address: string, root: string): string =>
  new URL(address).pathname === "/" ? address + root : address;

/** The connections that have settings of their own, as far as they are set up. Ollama has an address by default. */
export function fixedServers(s: Settings): ModelServer[] {
  const keyed = (name: Protocol, label: string, address: string, key: StorableSetting): ModelServer | undefined =>
    s[key]
      ? {
          name,
          protocol: name,
          label,
          address,
          key: s[key],
          keyPlace: placeOf(key),
          addressPlace: key.replace("API_KEY", "BASE_URL"),
        }
      : undefined;
  const servers: (ModelServer | "" | undefined)[] = [
    keyed("groq", "Groq", withRoot(s.GROQ_BASE_URL, "/openai/v1"), "GROQ_API_KEY"),
    s.AZURE_OPENAI_ENDPOINT &&
      s.AZURE_OPENAI_API_KEY && {
        name: "azure",
        protocol: "azure",
        label: "Azure OpenAI",
        address: `${s.AZURE_OPENAI_ENDPOINT.replace(/\/openai(\/v1)?$/, "")}/openai`,
        key: s.AZURE_OPENAI_API_KEY,
        keyPlace: "AZURE_OPENAI_API_KEY",
        addressPlace: "AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_VERSION",
      },
    (s.OPENAI_BASE_URL ?? s.OPENAI_API_KEY) && {
      name: "openai",
      ...compatibleAt(s.OPENAI_BASE_URL ?? OPENAI),
      label: "The model server",
      key: s.OPENAI_API_KEY,
      keyPlace: placeOf("OPENAI_API_KEY"),
      addressPlace: placeOf("OPENAI_BASE_URL"),
    },
    keyed("anthropic", "Anthropic", withRoot(s.ANTHROPIC_BASE_URL, "/v1"), "ANTHROPIC_API_KEY"),
    keyed("gemini", "Gemini", withRoot(s.GEMINI_BASE_URL, "/v1beta"), "GEMINI_API_KEY"),
    {
      name: "ollama",
      protocol: "ollama",
      label: "Ollama",
      address: s.OLLAMA_HOST ?? PRESETS.ollama.address.replace("127.0.0.1", s.FOOTNOTE_HOST_MACHINE ?? "127.0.0.1"),
      keyPlace: placeOf("OLLAMA_HOST"),
      addressPlace: placeOf("OLLAMA_HOST"),
    },
  ];
  return servers.filter((server) => typeof server === "object");
}

export function namedServer(name: string, values: { preset: string; address: string; key?: string }): ModelServer {
  const { preset, address, key } = values;
  const place = preset === "ollama" ? { protocol: "ollama" as const, address } : compatibleAt(address);
  return { name, label: name, key, ...place, ...IN_SETTINGS };
}

/** Every connection, in the order in which they become the default. */
export function modelServers(): ModelServer[] {
  const named = Object.entries(stored().values).flatMap(([row, values]) =>
    row.startsWith(NAMED_PREFIX) ? namedServer(row.slice(NAMED_PREFIX.length), Object(values)) : [],
  );
  return fixedServers(settings()).toSpliced(-1, 0, ...named);
}

export function serverNamed(name: string): ModelServer | undefined {
  return name === BUILTIN_SERVER.name ? BUILTIN_SERVER : modelServers().find((server) => server.name === name);
}

/** Stands for a server's address, which may hold a password and so is not stored. */
export function serverId({ address }: ModelServer): string {
  const same = address.replace(/\/\/(localhost|\[::1\])(?=[:/]|$)/, "//127.0.0.1");
  return createHash("sha256").update(same).digest("hex").slice(0, 16);
}

/** Whether it is on this machine or this network, going by its address. */
export function isNearby({ address }: ModelServer): boolean {
  const host = URL.parse(address)?.hostname ?? "localhost";
  return /^(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|^\[(::1\]|f[cd])|^[^.:]+$|\.(local|internal|lan)$/.test(
    host,
  );
}
