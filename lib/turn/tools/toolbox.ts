import { LIMITS } from "@/lib/limits";
import { isSlowReader } from "@/lib/models/budget";
import { availableTools } from "@/lib/tools/registry";
import type { Tool } from "@/lib/tools/tool";
import { hasTexts } from "@/lib/turn/evidence/library";
import { roundsOf } from "@/lib/turn/generate/generation";
import type { State, TurnContext } from "../state";
import { documentTools } from "./document-tools";
import type { InternalTool } from "./internal-tool";
import { chooseTools, toolFinder } from "./offer";

/** What one request to the model offers. */
export interface Toolbox {
  tools: Tool[];
  internal: InternalTool[];
  /** The internal tools can search and read the documents. */
  looksAgain: boolean;
}

/** Below this a prompt has no room for internal tools and what they find. */
const INTERNAL_TOOLS_FROM = 3_600;

/** Nothing but the model's own knowledge is in play, so any tool might be what is needed. */
export const isOpenEnded = ({ plan, evidence, understanding }: State): boolean =>
  plan.path === "direct" && !evidence.length && !["chat", "calculate", "rework"].includes(understanding.task);

/** Tools cost tokens on every request, and tempt small models, so each is offered only where it can help. */
export function toolboxFor(state: State, turn: TurnContext, promptTokens: number, modeTools: InternalTool[]): Toolbox {
  const { library, generation, evidence, coverage, understanding } = state;
  const profile = library.model?.profile;
  if (!profile || !generation.withTools || roundsOf(generation, turn) >= LIMITS.toolSteps)
    return { tools: [], internal: [], looksAgain: false };

  const all = availableTools();
  // Beside sources, a tool that is merely on the subject would only take their room.
  const matching = state.tools.filter(({ plain }) => plain || !evidence.length).map(({ tool }) => tool);
  const wanted = [...generation.toolsInUse, ...matching].flatMap(
    ({ name }) => all.find((tool) => tool.name === name) ?? [],
  );
  const tools = chooseTools(wanted, promptTokens, isOpenEnded(state) ? all : undefined);
  const others = all.filter((tool) => !tools.includes(tool));
  const findable = others.length > 0 && (isOpenEnded(state) || tools.some(({ free }) => !free));

  const hasRoom = promptTokens > INTERNAL_TOOLS_FROM;
  const hasReadAll =
    coverage && !coverage.isPart && !understanding.documentIds.length && evidence.length >= coverage.total;
  const looksAgain =
    hasRoom && hasTexts(library) && !hasReadAll && understanding.task !== "chat" && !isSlowReader(profile);
  return {
    tools,
    internal: [
      ...(looksAgain ? documentTools(library, turn, profile) : []),
      ...(hasRoom ? modeTools : []),
      ...(findable ? [toolFinder(turn, others)] : []),
    ],
    looksAgain,
  };
}
