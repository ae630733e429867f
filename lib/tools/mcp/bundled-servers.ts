import { type CallToolResult, Client, type Tool as Definition, InMemoryTransport } from "@modelcontextprotocol/client";
import type { McpServer } from "@modelcontextprotocol/server";
import type { Actor } from "@/lib/db/client";
import type { Context } from "@/lib/tools/tool";
import { expenseNamedIn } from "@/mcp-servers/expenses/expense";
import { expensesServer } from "@/mcp-servers/expenses/server";
import { manimAvailability } from "@/mcp-servers/manim/availability";
import { manimServer, RENDER_SECONDS } from "@/mcp-servers/manim/server";
import { CALL_SECONDS } from "./config";
import { CLIENT, type Server, type ServerState } from "./server";

const RECHECK_MS = 30_000;
const NOBODY: Actor = { profileId: "00000000-0000-0000-0000-000000000000" };

const MONEY =
  "(?:[$€£¥₹] ?\\d|\\d ?(?:[$€£¥₹]|(?:usd|eur|gbp|chf|inr|dollars?|euros?|pounds?|bucks|quid|rupees?|yen)\\b))";
export const ASKS_FOR_EXPENSES = new RegExp(
  [
    "\\b(?:my|add|list|show|export|delete|remove|edit|log|record|track) (?:\\w+ ){0,2}(?:expenses?|spending)\\b(?! (?:ratio|report|policy))",
    "\\b(?:much|what|where)\\b.{0,30}\\b(?:did|have|do|am) (?:i|we) spen[dt]",
    `(?:\\b(?:i|we|i've|just) (?:just )?(?:spent|paid|bought)|^(?:spent|paid|add|log|record))\\b.{0,60}${MONEY}`,
  ].join("|"),
  "i",
);
const ASKS_FOR_ANIMATION =
  /\bmanim\b|^(?:please |(?:can|could) you )?animate\b|\b(?:make|create|render|show|draw|want|like)\b.{0,30}\ban (?:\w+ )?animation\b|\b(?:make|create|render)\b.{0,20}\banimation of\b/i;

/** A server from `mcp-servers/`, spoken to in memory. Each call gets an instance of its own, which acts as the caller. */
class BundledServer implements Server {
  readonly identity = "bundled";
  definitions: Definition[] = [];
  private current: ServerState = { state: "connecting", place: "Bundled" };
  private checked?: { at: number; done: Promise<void> };

  constructor(
    readonly name: string,
    readonly cue: RegExp,
    readonly seconds: number,
    private readonly create: (actor: Actor) => McpServer,
    private readonly check?: () => Promise<{ problem?: string; place: string }>,
  ) {}

  status(): ServerState {
    return this.current;
  }

  wake({ now } = { now: false }): Promise<void> {
    const { checked, current } = this;
    if (!checked || (current.state === "unavailable" && (now || Date.now() - checked.at > RECHECK_MS)))
      this.checked = { at: Date.now(), done: this.load() };
    return this.checked?.done ?? Promise.resolve();
  }

  call({ name }: Definition, input: Record<string, unknown>, { actor, signal }: Context): Promise<CallToolResult> {
    const options = { signal, timeout: 2 * this.seconds * 1_000 };
    return this.using(actor, (client) => client.callTool({ name, arguments: input }, options));
  }

  async close(): Promise<void> {}

  private async load(): Promise<void> {
    const { problem, place = "Bundled" } = (await this.check?.()) ?? {};
    if (!problem) this.definitions = (await this.using(NOBODY, (client) => client.listTools())).tools;
    this.current = { state: problem ? "unavailable" : "ready", problem, place };
  }

  private async using<Result>(actor: Actor, work: (client: Client) => Promise<Result>): Promise<Result> {
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = new Client(CLIENT);
    await Promise.all([this.create(actor).connect(far), client.connect(near)]);
    try {
      return await work(client);
    } finally {
      await client.close();
    }
  }
}

export function bundledServers(): Server[] {
  return [
    Object.assign(new BundledServer("expenses", ASKS_FOR_EXPENSES, CALL_SECONDS, expensesServer), {
      recordFor: expenseNamedIn,
    }),
    new BundledServer(
      "manim",
      ASKS_FOR_ANIMATION,
      RENDER_SECONDS + 10,
      () => manimServer(),
      async () => {
        const { problem, sandboxed } = await manimAvailability();
        return { problem, place: problem ? "Bundled" : `Bundled, ${sandboxed ? "in a sandbox" : "with no sandbox"}` };
      },
    ),
  ];
}
