import { createHash } from "node:crypto";
import { basename } from "node:path";
import {
  type CallToolResult,
  Client,
  type Tool as Definition,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { FootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import type { Context } from "@/lib/tools/tool";
import type { Launch, ServerConfig } from "./config";
import { failureOfCall, redact, timedOut, whyNotConnected } from "./failures";
import { CLIENT, type Server, type ServerState } from "./server";

/** `npx` may have to download a server first. */
const CONNECT_MS = { stdio: 120_000, http: 15_000, sse: 15_000 };
/** A server of the older era may ignore the question that tells the eras apart. */
const PROBE_MS = 10_000;
const CHECK_MS = 5_000;
/** The wait before connecting again doubles, up to the transport's limit. */
const RETRY_MS = { first: 1_000, stdio: 300_000, http: 15_000, sse: 15_000 };
/** A connection that has lasted this long was no part of a run of failures. */
const STEADY_MS = 15_000;

function transportFor(launch: Launch, onOutput: (text: string) => void): Transport {
  if (launch.type !== "stdio") {
    const Kind = launch.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    return new Kind(new URL(launch.url), { requestInit: { headers: launch.headers } });
  }
  // To `env` the SDK adds only the basics: HOME, LOGNAME, PATH, SHELL, TERM and USER, or their like on Windows.
  const transport = new StdioClientTransport({ ...launch, stderr: "pipe", maxBufferSize: 3 * LIMITS.toolFileBytes });
  transport.stderr?.on("data", (chunk) => onOutput(String(chunk)));
  return transport;
}

function placeOf(launch: Launch | undefined): string {
  if (!launch) return "";
  return launch.type === "stdio" ? basename(launch.command) : new URL(launch.url).host;
}

/** What a permission is given for. Keys are left out, so that changing one keeps the permission. */
function identityOf(launch: Launch | undefined): string {
  const parts =
    launch?.type === "stdio"
      ? [launch.command, launch.args, launch.cwd]
      : launch?.url.replace(/(?<=[?&])[^=&]*(?:key|token|secret)[^=&]*=[^&]*/gi, "");
  return createHash("sha256")
    .update(JSON.stringify(parts ?? ""))
    .digest("hex")
    .slice(0, 16);
}

function isTavily({ name, launch }: ServerConfig): boolean {
  const target = launch?.type === "stdio" ? launch.args.join(" ") : placeOf(launch);
  return /^tavily/i.test(name) || /tavily-mcp|\bmcp\.tavily\.com/.test(target);
}

/** A server that is a child process or an address. It connects in the background, and again whenever it is lost. */
export class OutsideServer implements Server {
  readonly name: string;
  readonly identity: string;
  readonly seconds: number;
  readonly foreign = true;
  readonly searches: boolean;
  definitions: Definition[] = [];
  private client?: Client;
  private connecting?: { done: Promise<void>; stop: AbortController };
  private problem?: string;
  private failures = 0;
  private retry?: NodeJS.Timeout;
  private callsUnderWay = 0;
  private probedAt = 0;

  constructor(
    readonly config: ServerConfig,
    readonly cue?: RegExp,
  ) {
    this.name = config.name;
    this.seconds = config.seconds;
    this.problem = config.problem;
    this.identity = identityOf(config.launch);
    this.searches = config.webSearch ?? isTavily(config);
  }

  status(): ServerState {
    const { client, problem } = this;
    const state = client ? "ready" : problem ? "unavailable" : "connecting";
    return { state, problem, place: placeOf(this.config.launch), protocol: client?.getNegotiatedProtocolVersion() };
  }

  async wake({ now } = { now: false }): Promise<void> {
    const { launch } = this.config;
    if (launch && !this.client && !this.connecting && (now || !this.retry)) {
      clearTimeout(this.retry);
      this.retry = undefined;
      const stop = new AbortController();
      this.connecting = { stop, done: this.connect(launch, stop.signal) };
    }
    await this.connecting?.done;
  }

  async call(definition: Definition, input: Record<string, unknown>, { signal }: Context): Promise<CallToolResult> {
    const client = await this.checkedClient();
    signal.throwIfAborted();
    this.callsUnderWay++;
    try {
      // The signal is the time limit.
      const options = { signal, timeout: 2 * this.seconds * 1_000, toolDefinition: definition };
      const result = await client.callTool({ name: definition.name, arguments: input }, options);
      if (!result.isError) return result;
      return JSON.parse(JSON.stringify(result), (_, value) =>
        typeof value === "string" ? redact(value, this.config.secrets) : value,
      );
    } catch (error) {
      throw failureOfCall(this.config, error);
    } finally {
      this.callsUnderWay--;
    }
  }

  /** A child is known to be gone at once, but an address only when it is asked. */
  probe(): void {
    if (!this.client || this.config.launch?.type === "stdio" || Date.now() - this.probedAt < CHECK_MS) return;
    this.probedAt = Date.now();
    this.checkedClient().catch(() => {});
  }

  async close(): Promise<void> {
    const { client, connecting } = this;
    clearTimeout(this.retry);
    connecting?.stop.abort();
    Object.assign(this, { client: undefined, connecting: undefined, retry: undefined, problem: this.config.problem });
    await Promise.all([connecting?.done, client?.close().catch(() => {})]);
  }

  /**
   * A call may never be sent twice, so a harmless request goes first. It finds a session that ended when the server
   * restarted, or a connection that has died unnoticed, while it is still safe to make a new one.
   */
  private async checkedClient(): Promise<Client> {
    const { client } = this;
    try {
      if (client) await this.list(client, { timeout: CHECK_MS });
    } catch (error) {
      const busy = timedOut(error) && this.callsUnderWay > 0;
      if (!busy && this.client === client) void this.close();
    }
    await this.wake({ now: true });
    if (this.client) return this.client;
    const message = `The ${this.name} server is not available, so nothing was sent. ${this.problem ?? ""}`;
    throw new FootnoteError("provider_failed", message.trim());
  }

  private async list(client: Client, options: { timeout: number; signal?: AbortSignal }): Promise<void> {
    if (!client.getServerCapabilities()?.tools) return;
    const { tools } = await client.listTools(undefined, { ...options, cacheMode: "refresh" });
    if (JSON.stringify(tools) !== JSON.stringify(this.definitions)) this.definitions = tools;
  }

  private async connect(launch: Launch, signal: AbortSignal): Promise<void> {
    let output = "";
    const timeout = CONNECT_MS[launch.type];
    const client: Client = new Client(CLIENT, {
      versionNegotiation: { mode: launch.type === "sse" ? "legacy" : "auto", probe: { timeoutMs: PROBE_MS } },
      listChanged: {
        tools: { autoRefresh: false, onChanged: () => void this.list(client, { timeout }).catch(() => {}) },
      },
    });
    const transport = transportFor(launch, (text) => {
      output = (output + text).slice(-4_000);
    });
    const abandon = (): void => void transport.close().catch(() => {});
    signal.addEventListener("abort", abandon);
    try {
      await client.connect(transport, { timeout, signal });
      await this.list(client, { timeout, signal });
      signal.throwIfAborted();
      const since = Date.now();
      client.onclose = () => {
        if (this.client !== client) return;
        if (Date.now() - since > STEADY_MS) this.failures = 0;
        this.lose(launch, "It stopped, and will be started again.");
      };
      Object.assign(this, { client, connecting: undefined, problem: undefined });
    } catch (error) {
      abandon();
      if (!signal.aborted) this.lose(launch, whyNotConnected(launch, this.config.secrets, error, output));
    }
  }

  private lose(launch: Launch, problem: string): void {
    const delay = Math.min(RETRY_MS[launch.type], RETRY_MS.first * 2 ** this.failures++);
    const retry = setTimeout(() => this.wake({ now: true }), delay).unref();
    Object.assign(this, { client: undefined, connecting: undefined, problem, retry });
  }
}
