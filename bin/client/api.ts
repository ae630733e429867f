import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { chooseProfile } from "@/lib/access/choose-profile";
import type { ProfileName } from "@/lib/access/profiles";
import { messageOf, systemCodeOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { localTimeZone, TIME_ZONE_HEADER } from "@/lib/time-zones";
import { healthOf, localServer } from "./local-server";
import { CommandError, EXIT } from "./terminal";

export interface GlobalOptions {
  url?: string;
  profile?: string;
  json?: boolean;
}

const chosenPath = (): string => join(settings().FOOTNOTE_DATA_DIR, "chosen-profile");

export function rememberProfile(id: string): void {
  mkdirSync(settings().FOOTNOTE_DATA_DIR, { recursive: true, mode: 0o700 });
  writeFileSync(chosenPath(), id);
}

export function rememberedProfile(): string | undefined {
  try {
    return readFileSync(chosenPath(), "utf8");
  } catch {
    return undefined;
  }
}

async function checked(url: string): Promise<string> {
  if ((await healthOf(url))?.status === "ok") return url;
  throw new CommandError(
    `No Footnote answered at ${url}. Check the address, that it is running, and its FOOTNOTE_ALLOWED_HOSTS.`,
    EXIT.unreachable,
    "unavailable",
  );
}

/** An id as part of a path, where "" or ".." would lead elsewhere. */
export function segment(id: string): string {
  if (!/^[\w-]+$/.test(id)) throw new CommandError(`“${id}” is not an id.`, EXIT.usage, "invalid_request");
  return id;
}

/** The HTTP API, as the person whom the options name. Nothing is looked for or started until it is first called. */
export class Api {
  private address?: Promise<string>;
  private identity?: Promise<Record<string, string>>;
  private readonly remote: string | undefined;

  constructor(readonly options: GlobalOptions) {
    this.remote = options.url ?? settings().FOOTNOTE_URL;
  }

  url(): Promise<string> {
    this.address ??= this.remote ? checked(this.remote.replace(/(\/api(\/\w+)?)?\/*$/, "")) : localServer();
    return this.address.catch((error) => {
      this.address = undefined;
      throw error;
    });
  }

  /** Takes a path on the server. A local server that has gone is looked for again, since nothing was sent. */
  async fetch(path: string, init: RequestInit, again = !this.remote): Promise<Response> {
    const url = await this.url();
    try {
      return await fetch(url + path, { ...init, redirect: "error" });
    } catch (error) {
      const cause: unknown = Object(error).cause ?? error;
      if (init.signal?.aborted) throw error;
      if (!again || systemCodeOf(cause) !== "ECONNREFUSED")
        throw new CommandError(
          `Nothing answered at ${url} (${messageOf(cause)}). Check the address, and that Footnote is running.`,
          EXIT.unreachable,
          "unavailable",
        );
      this.address = undefined;
      return this.fetch(path, init, false);
    }
  }

  headers(): Promise<Record<string, string>> {
    const timeZone = localTimeZone();
    this.identity ??= this.identify().then((who) => ({ ...who, ...(timeZone && { [TIME_ZONE_HEADER]: timeZone }) }));
    return this.identity.catch((error) => {
      this.identity = undefined;
      throw error;
    });
  }

  /** Throws unless it succeeded. */
  async request(
    method: string,
    path: string,
    body?: unknown,
    { accept = "application/json", anonymous = false } = {},
  ): Promise<Response> {
    const isForm = body instanceof FormData;
    const headers = {
      accept,
      ...(!isForm && { "content-type": "application/json" }),
      ...(!anonymous && (await this.headers())),
    };
    const reply = await this.fetch(`/api/v1${path}`, { method, headers, body: isForm ? body : JSON.stringify(body) });
    if (reply.ok) return reply;
    const { error } = Object(await reply.json().catch(() => ({})));
    if (!error?.message)
      throw new CommandError(
        `${await this.url()} answered ${reply.status}, and does not seem to be Footnote.`,
        EXIT.unreachable,
        "unavailable",
      );
    throw new CommandError(
      error.message,
      reply.status === 401 || reply.status === 403 ? EXIT.refused : EXIT.failed,
      error.code,
    );
  }

  async json<Reply>(...request: Parameters<Api["request"]>): Promise<Reply> {
    return (await this.request(...request)).json();
  }

  async profiles(): Promise<ProfileName[]> {
    try {
      return (await this.json<{ profiles: ProfileName[] }>("GET", "/profiles", undefined, { anonymous: true }))
        .profiles;
    } catch (error) {
      if (!(error instanceof CommandError) || error.code !== "not_found") throw error;
      throw new CommandError(
        "This server has accounts. Create an API key in its Settings, and set FOOTNOTE_API_KEY.",
        EXIT.refused,
        "unauthorized",
      );
    }
  }

  addProfile(name: string): Promise<ProfileName> {
    return this.json("POST", "/profiles", { name }, { anonymous: true });
  }

  private async identify(): Promise<Record<string, string>> {
    const { FOOTNOTE_API_KEY: key, FOOTNOTE_PROFILE } = settings();
    if (key && !this.options.profile) return { authorization: `Bearer ${key}` };
    const profiles = await this.profiles();
    const wanted =
      this.options.profile ?? FOOTNOTE_PROFILE ?? profiles.find(({ id }) => id === rememberedProfile())?.id;
    return {
      "x-profile": (profiles.length
        ? chooseProfile(profiles, wanted)
        : await this.addProfile(wanted ?? userInfo().username)
      ).id,
    };
  }
}
