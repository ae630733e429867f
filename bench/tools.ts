import { readFileSync } from "node:fs";
import { z } from "zod";
import { embed } from "@/lib/models/embedder";
import { tokensOf } from "@/lib/models/tool-calling";
import { servers } from "@/lib/tools/mcp/servers";
import { availableTools, BUILT_IN } from "@/lib/tools/registry";
import { matchTools } from "@/lib/tools/relevance";
import { defineTool, type Tool } from "@/lib/tools/tool";
import { chooseTools } from "@/lib/turn/tools/offer";
import { askedFor } from "@/lib/turn/tools/wanted";
import { median } from "./rig/figures";
import { dataFile, openWorkbench, percent, readJsonLines } from "./workbench";

/** What a prompt may take on Groq's free tier. */
const PROMPT_TOKENS = 4_200;

/** Tools that are only described, each with an input of a usual size. */
function catalogue(): Tool[] {
  const listed = z
    .record(z.string(), z.record(z.string(), z.string()))
    .parse(JSON.parse(readFileSync(dataFile("tools.json"), "utf8")));
  const field = z.string().describe("What the tool is to act on, by its name or its id");
  const input = z.object({ target: field, value: field.optional(), limit: z.number().optional() });
  return Object.entries(listed).flatMap(([server, tools]) =>
    Object.entries(tools).map(([title, description]) => ({
      ...defineTool({ name: `${server}__${title}`, title, description, input, run: async () => {}, show: () => [] }),
      server,
    })),
  );
}

export async function evaluateTools({ misses }: { misses?: boolean }): Promise<void> {
  const actor = await openWorkbench();
  await Promise.all(servers().map((server) => server.wake()));
  const tools = [...BUILT_IN, ...availableTools().filter(({ server }) => server === "expenses"), ...catalogue()];
  await matchTools(actor, "Embed the tools", tools);
  await embed(actor, ["and wait for that"], "text");
  console.log(`${tools.length} tools, ${tokensOf(tools)} tokens in all`);

  async function consider(text: string): Promise<{ offered: Tool[]; routed?: string; ms: number }> {
    const start = performance.now();
    const matches = await matchTools(actor, text, tools);
    const offered = chooseTools(
      matches.map(({ tool }) => tool),
      PROMPT_TOKENS,
    );
    return { offered, routed: askedFor(matches)?.tool.name, ms: performance.now() - start };
  }
  for (const set of ["tuning", "held-out"]) {
    const show = misses && set === "tuning" ? console.log : () => {};
    const wanting = [];
    for (const { text, tool } of readJsonLines(
      dataFile(`tools-${set}.jsonl`),
      z.object({ text: z.string(), tool: z.string() }),
    )) {
      const outcome = await consider(text);
      const found = outcome.offered.some(({ name }) => name === tool);
      if (!found) show(`  ${tool} not offered: ${text}`);
      wanting.push({ ...outcome, found });
    }
    const others = [];
    for (const { text, route } of readJsonLines(
      dataFile(`routing-${set}.jsonl`),
      z.object({ text: z.string(), route: z.string() }),
    )) {
      // The weather and share prices are labelled for the web, and are rightly a tool's once there is one.
      if (route === "web") continue;
      const outcome = await consider(text);
      if (outcome.routed) show(`  taken for ${outcome.routed}: ${text}`);
      others.push(outcome);
    }
    for (const [name, rows] of Object.entries({ "for a tool": wanting, "for no tool": others })) {
      const found =
        rows === wanting ? `, the right tool offered for ${percent(wanting.map(({ found }) => found))}%` : "";
      console.log(
        `${set}, ${rows.length} messages ${name}: ${percent(rows.map(({ routed }) => Boolean(routed)))}% plainly ask for one${found}; ` +
          `${median(rows.map(({ offered }) => offered.length && tokensOf(offered)))} tokens of tools and ${median(rows.map(({ ms }) => ms))} ms at p50`,
      );
    }
  }
}
