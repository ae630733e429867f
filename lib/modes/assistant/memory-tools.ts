import { z } from "zod";
import { asActor } from "@/lib/db/client";
import { parseInput } from "@/lib/input";
import { challenge } from "@/lib/memory/forget";
import { type Kept, propose } from "@/lib/memory/keeper";
import { KIND_FIELDS, KINDS, memoryFields } from "@/lib/memory/kinds";
import { recall } from "@/lib/memory/recall/recall";
import { logged } from "@/lib/models/call-log";
import { withoutLocalOnly } from "@/lib/turn/evidence/local-only";
import { withoutOtherBranches } from "@/lib/turn/evidence/other-branches";
import { readEvidence, type Source } from "@/lib/turn/evidence/sources";
import type { State, TurnContext } from "@/lib/turn/state";
import { type CallContext, type InternalResult, type InternalTool, internalTool } from "@/lib/turn/tools/internal-tool";
import { isOpenEnded } from "@/lib/turn/tools/toolbox";
import { askedFor } from "@/lib/turn/tools/wanted";

const MOST_FOUND = 4;
const MOST_WRITES = 6;

const mentionsMemory = (question: string): boolean => /\b(?:remember|forget|memory|memories|recall)\b/i.test(question);

const TOLD: Record<Kept["outcome"], string> = {
  added: "Saved.",
  superseded: "Saved, in place of what was known before.",
  reinforced: "This was known already.",
  outdated: "Something newer is known, so this went into its history.",
  review: "Not saved yet: it waits for the person's review on the Memory page.",
  rejected: "Not saved.",
};

const words = z.string().optional();
const saving = z.object({
  kind: z.enum(KINDS),
  content: z.string().describe("One sentence in the first person, as they would say it"),
  quote: z.string().describe("Their exact words in the last message"),
  replaces: z.number().optional().describe("Source number of a memory that this makes untrue"),
  importance: z.number().optional().describe("0 to 1"),
  ...{ subject: words, predicate: words, object: words, context: words },
  ...{ observation: words, thoughts: words, action: words, result: words },
  ...{ task: words, steps: z.array(z.string()).optional(), conditions: words, outcome: words },
});

/**
 * The model's way into memory. What a search finds becomes a source, so that it can be cited, and traced when it is
 * forgotten. A write is a proposal: the keeper holds for review whatever the person did not say in this message.
 */
export function memoryTools(state: State, turn: TurnContext): InternalTool[] {
  const { actor, threadId, spaceId, spaceIds, question, live } = turn;
  const { background, tools } = state;
  const mayHelp = mentionsMemory(question.text) || (isOpenEnded(state) && !askedFor(tools));
  if (background.memoryPaused || question.offRecord || !mayHelp) return [];

  /** Only the thread's own space is written to, whatever else it reads. */
  const memoryAt = (sources: Source[], number = 0): string | undefined => {
    const source = sources[number - 1];
    return source?.type === "memory" && source.spaceId === spaceId ? source.id : undefined;
  };
  const run = async (purpose: string, label: string, work: () => Promise<InternalResult>): Promise<InternalResult> => {
    live.signal.throwIfAborted();
    live.step(label);
    return logged({ actor, purpose, provider: "memory" }, async () => ({ ...(await work()), usage: {} }));
  };
  const write = (purpose: string, { exchanges }: CallContext, work: () => Promise<string>): Promise<InternalResult> =>
    run(purpose, "Updating memory", async () => {
      const writes = exchanges.filter(({ name }) => name === "save_memory" || name === "forget_memory").length;
      return { text: writes >= MOST_WRITES ? "Too many changes for one answer." : await work() };
    });

  return [
    internalTool({
      name: "search_memory",
      description:
        "Search what the person has told you before, if the sources lack it. Times such as 'last week' work.",
      input: z.object({ query: z.string(), kind: z.enum(KINDS).optional() }),
      run: ({ query, kind }) =>
        run("search_memory", "Searching memory", async () => {
          const hits = await recall(actor, {
            query,
            kind,
            spaceIds,
            limit: 12,
            types: kind ? ["memory"] : ["memory", "message"],
          });
          const relevant = hits.filter(
            (hit) =>
              !hit.outdated && hit.threadId !== threadId && Math.max(hit.parts.similarity, hit.parts.time ?? 0) >= 0.3,
          );
          const found = await asActor(actor, async (tx) =>
            readEvidence(
              tx,
              threadId,
              (
                await withoutLocalOnly(tx, state, turn, await withoutOtherBranches(tx, threadId, question.id, relevant))
              ).slice(0, MOST_FOUND),
            ),
          );
          return found.length ? { sources: found, excerpt: 300 } : { text: "Nothing was found." };
        }),
    }),
    internalTool({
      name: "save_memory",
      description:
        "Save or correct something lasting that the person has just said. Optional fields: semantic has subject, predicate, object, context; episodic has observation, thoughts, action, result; procedural has task, steps, conditions, outcome.",
      input: saving,
      run: ({ quote, replaces, importance = 0.5, ...input }, context) =>
        write("save_memory", context, async () => {
          const memory = parseInput(memoryFields.pick({ kind: true, content: true }), input);
          const filled = Object.fromEntries(Object.entries(input).filter(([, value]) => value?.length));
          const { outcome } = await propose(actor, {
            ...memory,
            fields: parseInput(KIND_FIELDS[memory.kind], filled),
            importance: Math.min(1, Math.max(0, importance)),
            replaces: memoryAt(context.sources, replaces),
            quote,
            source: question,
            spaceId,
            origin: "automatic",
            exposed: true,
          });
          return TOLD[outcome];
        }),
    }),
    internalTool({
      name: "forget_memory",
      description: "Suggest forgetting a memory, when the person asks for that. Give its source number.",
      input: z.object({ source: z.number() }),
      run: ({ source }, context) =>
        write("forget_memory", context, async () => {
          const id = memoryAt(context.sources, source);
          if (!id) return "That source is not a memory of this thread's space. Search for the memory first.";
          await asActor(actor, (tx) => challenge(tx, id));
          return "Not forgotten yet: the person can confirm it on the Memory page.";
        }),
    }),
  ];
}
