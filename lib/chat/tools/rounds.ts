import { toErrorBody } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import type { RequestedCall, Thought, ToolOffer } from "@/lib/models/tool-calling";
import type { Conversation } from "@/lib/threads/window";
import { availableTools, findTool } from "@/lib/tools/registry";
import { type Match, SCORES } from "@/lib/tools/relevance";
import type { Tool } from "@/lib/tools/tool";
import type { Source } from "../evidence";
import { memoryTools, mentionsMemory } from "../memory-tools";
import type { State, TurnContext } from "../state";
import type { AnswerDetails } from "../views";
import { admit } from "./admit";
import type { Aide } from "./aide";
import { newCallId } from "./calls";
import { cautionFor, type Reading } from "./caution";
import { type Exchange, earlierCalls } from "./exchanges";
import { chooseTools, toolFinder } from "./offer";
import { askedFor } from "./wanted";

/** Below this a prompt has no room for the memory tools and what they find. */
const MEMORY_TOOLS_FROM = 3_600;

/** An answer's rounds of calls within one run: what is offered, and what becomes of the model's requests. */
export class Rounds {
  /** How many rounds there have been, in this run and those before it. */
  step: number;
  readonly wanted: Tool[];
  private aides: Aide[] = [];
  private readonly aided: Exchange[] = [];
  private readonly memory: Aide[];
  /** Nothing but the model's own knowledge is in play, so any tool might be what is needed. */
  private readonly open: boolean;

  constructor(
    state: State,
    private readonly turn: TurnContext,
    private readonly matches: Match[],
    private readonly given: Source[],
    private readonly conversation: Conversation<AnswerDetails>,
    remembers: boolean,
  ) {
    const { plan, evidence } = state;
    const { live, question } = turn;
    this.step = Math.max(-1, ...live.calls.map(({ step }) => step)) + 1;
    this.open =
      plan.path === "direct" && !evidence.length && !["small-talk", "arithmetic", "rework"].includes(plan.intent);
    // Beside sources, a tool that is merely on the subject would only take their room.
    this.wanted = matches.filter(({ plain }) => plain || !evidence.length).map(({ tool }) => tool);
    // Tools cost tokens on every request, and tempt small models, so a turn gets these only where they can help.
    const withMemory = mentionsMemory(question.text) || (this.open && !askedFor(matches));
    const isExposed = (): boolean =>
      [...live.calls, ...earlierCalls(conversation)].some(({ free, text }) => !free && text);
    this.memory = remembers && withMemory ? memoryTools(state, turn, given, isExposed) : [];
  }

  get exchanges(): Exchange[] {
    return [...this.aided, ...this.turn.live.calls];
  }

  offer(promptTokens: number): ToolOffer[] {
    const all = availableTools();
    const wanted = this.wanted.flatMap(({ name }) => all.find((tool) => tool.name === name) ?? []);
    const tools = chooseTools(wanted, promptTokens, this.open ? all : undefined);
    const others = all.filter((tool) => !tools.includes(tool));
    const finder = toolFinder(this.turn, others, (found) => this.wanted.unshift(...found));
    const findable = others.length > 0 && (this.open || tools.some(({ free }) => !free));
    this.aides = [...(promptTokens > MEMORY_TOOLS_FROM ? this.memory : []), ...(findable ? [finder] : [])];
    return [...tools, ...this.aides];
  }

  /** Answers the turn's own tools at once, and adds the other calls to the answer. It runs none of those. */
  async take(requests: RequestedCall[], thoughts: Thought[] = []): Promise<void> {
    const { live } = this.turn;
    const place = { step: this.step++, at: live.text.length };
    if (thoughts.length) live.describe({ thoughts: { ...live.thoughts, [place.step]: JSON.stringify(thoughts) } });
    if (requests.length > LIMITS.callsPerStep)
      live.notice(`The model asked for more than ${LIMITS.callsPerStep} tools at once, and the rest were left out.`);
    for (const request of requests.slice(0, LIMITS.callsPerStep)) {
      const aide = this.aides.find(({ name }) => name === request.name);
      if (aide) this.aided.push({ ...place, ...(await this.consult(aide, request)) });
      else {
        const tool = await findTool(request.name);
        if (tool) this.wanted.unshift(tool);
        const call = admit(request, tool, place);
        const asks = tool && !tool.free && call.status === "waiting";
        live.record(asks ? { ...call, caution: cautionFor(call, tool, this.readingFor(tool)) } : call);
      }
    }
  }

  private readingFor({ name }: Tool): Reading {
    const { conversation, matches } = this;
    return {
      sources: this.given,
      calls: this.turn.live.calls,
      earlierCalls: earlierCalls(conversation),
      exposedBefore: conversation.messages.some(
        ({ details: { route = "direct", calls = [], exposed } }) =>
          exposed || route !== "direct" || calls.some(({ foreign }) => foreign),
      ),
      expected: matches.some(({ tool, score, plain }) => tool.name === name && (plain || score >= SCORES.likely)),
    };
  }

  private async consult({ name, run }: Aide, request: RequestedCall): Promise<Omit<Exchange, "step" | "at">> {
    const { live } = this.turn;
    const use = { id: newCallId(), name, input: JSON.stringify(request.input, null, 2) ?? "{}" };
    const exchange = { ...use, signature: request.signature, own: true };
    live.use(use);
    try {
      const output = await run(request.input);
      live.use({ ...use, output });
      return { ...exchange, status: "done", text: output };
    } catch (cause) {
      live.signal.throwIfAborted();
      const error = request.problem ?? toErrorBody(cause).message;
      live.use({ ...use, error });
      return { ...exchange, status: "failed", text: `Error: ${error}` };
    }
  }
}
