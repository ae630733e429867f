import { z } from "zod";
import { tokensOf } from "@/lib/models/tool-calling";
import { clip } from "@/lib/text";
import { availableTools } from "@/lib/tools/registry";
import { matchTools } from "@/lib/tools/relevance";
import type { Tool } from "@/lib/tools/tool";
import type { TurnContext } from "../state";
import { type InternalTool, internalTool } from "./internal-tool";

/** Of a prompt: the most that tools may take, and how little all of them together must take to be offered unasked. */
const SHARE = { most: 0.3, all: 0.1 };
const MOST = { tokens: 4_000, tools: 16, found: 5 };

/** The tools that a model is told of. A choice is made only where all of them would crowd the prompt. */
export function chooseTools(wanted: Tool[], promptTokens: number, all: Tool[] = []): Tool[] {
  if (all.length && all.length <= 2 * MOST.tools && tokensOf(all) <= promptTokens * SHARE.all)
    return [...new Set([...wanted, ...all])];
  let left = Math.min(MOST.tokens, promptTokens * SHARE.most);
  return [...new Set(wanted)]
    .filter((tool, index) => {
      const tokens = tokensOf([tool]);
      // The best is offered even if it takes more than its share.
      if (tokens > (index ? left : promptTokens / 2)) return false;
      left -= tokens;
      return true;
    })
    .slice(0, MOST.tools);
}

export function namesOf(tools: Tool[]): string {
  return clip([...new Set(tools.map(({ server, title }) => server ?? title))].join(", "), 200);
}

/** Lets the model ask for what was not offered, as when the person writes in another language than the tools. */
export function toolFinder({ actor, live }: TurnContext, others: Tool[]): InternalTool {
  return internalTool({
    name: "find_tools",
    description: `Get more tools, if the person wants something done that those offered cannot do. There are: ${namesOf(others)}.`,
    input: z.object({ task: z.string().describe("In English") }),
    async run({ task }) {
      live.step("Looking for a tool");
      const found = (await matchTools(actor, task, availableTools())).slice(0, MOST.found).map(({ tool }) => tool);
      const names = found.map(({ name }) => name).join(", ");
      return { text: found.length ? `You can now call: ${names}.` : "No tool does that.", tools: found };
    },
  });
}
