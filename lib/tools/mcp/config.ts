import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { z } from "zod";
import { decodeSettingsFile } from "@/lib/decoding";
import { messageOf, systemCodeOf } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import { variable } from "@/lib/settings";
import { clip, oneLine, storable } from "@/lib/text";

/** The usual `mcpServers` file. It is the only source of commands to run. */

export type Launch =
  | { type: "stdio"; command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { type: "http" | "sse"; url: string; headers: Record<string, string> };

export interface ServerConfig {
  name: string;
  /** Absent when the entry cannot be used, which `problem` then explains. */
  launch?: Launch;
  problem?: string;
  seconds: number;
  webSearch?: boolean;
  /** Values that may be keys, to be kept out of messages. */
  secrets: string[];
}

export const CALL_SECONDS = 60;
const MOST_BYTES = 1024 * 1024;
const SECRET_NAME = /key|token|secret|pass|auth|credential|url|uri|dsn/i;
const LIKE_A_KEY = /^\w[\w.+/=:-]{11,}$/;

const word = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);
const entrySchema = z.object({
  command: z.string().trim().min(1).optional(),
  args: z.array(word).default([]),
  env: z.record(z.string(), word).default({}),
  cwd: z.string().optional(),
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  type: z.string().optional(),
  headers: z.record(z.string(), word).default({}),
  timeoutSeconds: z.number().positive().max(3_600).default(CALL_SECONDS),
  webSearch: z.boolean().optional(),
});

export function secretsIn(url: string): string[] {
  const { pathname, search, searchParams, password } = new URL(url);
  return [url, password, search, ...searchParams.values(), ...pathname.split("/").filter(({ length }) => length >= 16)];
}

function readEntry(name: string, entry: unknown, folder: string): ServerConfig {
  const given = parseInput(entrySchema, entry);
  const secrets: string[] = [];
  const expand = (text: string): string =>
    text.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_, key: string, fallback?: string) => {
      const value = variable(key) || fallback;
      if (value === undefined) throw new Error(`it names the variable ${key}, which is not set`);
      if (/key|token|secret|pass/i.test(key)) secrets.push(value);
      return value;
    });
  const path = (text: string): string => expand(text).replace(/^~(?=$|[\\/])/, homedir());
  const values = (record: Record<string, string>, secret: RegExp): Record<string, string> =>
    Object.fromEntries(
      Object.entries(record).map(([key, text]) => {
        const value = expand(text);
        if (secret.test(key) || LIKE_A_KEY.test(value)) secrets.push(value, value.replace(/^\w+ /, ""));
        return [key, value];
      }),
    );
  const rest = { name, seconds: given.timeoutSeconds, webSearch: given.webSearch, secrets };

  if (given.command) {
    const [command, args, cwd] = [path(given.command), given.args.map(path), resolve(folder, path(given.cwd ?? "."))];
    const env = values(given.env, SECRET_NAME);
    for (const [index, arg] of args.entries()) {
      const [, flag = args[index - 1] ?? "", value = arg] = /^([\w-]+)[=:] ?(.+)/.exec(arg) ?? [];
      if (SECRET_NAME.test(flag) && /^[\w-]+$/.test(flag)) secrets.push(value, value.replace(/^\w+ /, ""));
    }
    secrets.push(...args.flatMap((arg) => (/^\w+:\/\//.test(arg) && URL.canParse(arg) ? secretsIn(arg) : [])));
    return { ...rest, launch: { type: "stdio", command, args, env, cwd } };
  }
  const address = given.url ?? given.serverUrl ?? given.httpUrl;
  if (!address) throw new Error("it needs a command or a url");
  const url = URL.parse(expand(address));
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("its url must start with http:// or https://");
  if (url.username || url.password) throw new Error("its url cannot hold a password; use an Authorization header");
  secrets.push(...secretsIn(url.href));
  const type = given.type === "sse" ? "sse" : "http";
  return { ...rest, launch: { type, url: url.href, headers: values(given.headers, /./) } };
}

function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= MOST_BYTES) return readFileSync(path);
  } catch (error) {
    const cause = systemCodeOf(error) === "ENOENT" ? "does not exist" : "cannot be read";
    throw new Error(`FOOTNOTE_MCP_CONFIG names ${basename(path)}, which ${cause}.`);
  }
  throw new Error("FOOTNOTE_MCP_CONFIG must name a JSON file of at most 1 MB.");
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Throws if the file as a whole cannot be read. A bad entry spoils only itself. */
export function readConfig(path: string): ServerConfig[] {
  const text = decodeSettingsFile(basename(path), readBytes(path));
  const errors: ParseError[] = [];
  const file: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
    throw new Error(`${basename(path)} is not valid JSON at line ${line}.`);
  }
  const servers = isRecord(file) && (file.mcpServers ?? file.servers);
  if (!isRecord(servers)) throw new Error(`${basename(path)} must hold an object named mcpServers.`);
  return Object.entries(servers).flatMap(([given, entry]) => {
    const name = clip(oneLine(storable(given)), 60) || "server";
    if (isRecord(entry) && (entry.disabled === true || entry.enabled === false)) return [];
    try {
      return readEntry(name, entry, dirname(path));
    } catch (error) {
      const problem = `Its entry in ${basename(path)} cannot be used: ${messageOf(error)}.`;
      return { name, problem, seconds: CALL_SECONDS, secrets: [] };
    }
  });
}
