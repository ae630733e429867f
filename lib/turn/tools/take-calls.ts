import { asActor } from "@/lib/db/client";
import { toErrorBody } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { uniqueBy } from "@/lib/lists";
import type { RequestedCall } from "@/lib/models/tool-calling";
import { clip } from "@/lib/text";
import { findTool } from "@/lib/tools/registry";
import { SCORES } from "@/lib/tools/relevance";
import type { Tool } from "@/lib/tools/tool";
import { isOthers, isPassage, keyOf, type Source } from "@/lib/turn/evidence/sources";
import { type Generation, roundsOf } from "@/lib/turn/generate/generation";
import { renderSource } from "@/lib/turn/pack/render";
import type { State, Step, TurnContext } from "../state";
import { admit } from "./admit";
import { callsOfOtherVersions, newCallId } from "./calls";
import { cautionFor, type Reading } from "./caution";
import { type Exchange, earlierCalls } from "./exchanges";
import type { InternalTool } from "./internal-tool";

async function readingFor(
  { background, library, tools }: State,
  { actor, live, question }: TurnContext,
  sources: Source[],
  { name }: Tool,
): Promise<Reading> {
  const { conversation } = background;
  return {
    sources,
    calls: live.calls,
    earlierCalls: earlierCalls(conversation),
    actedBefore: (await asActor(actor, (tx) => callsOfOtherVersions(tx, question.id))).length > 0,
    exposedBefore:
      library.documents.length > 0 ||
      conversation.messages.some(
        ({ details: { route = "direct", calls = [], exposed } }) =>
          exposed || route !== "direct" || calls.some(({ foreign }) => foreign),
      ),
    expected: tools.some(({ tool, score, plain }) => tool.name === name && (plain || score >= SCORES.likely)),
  };
}

/** Runs one of the turn's own tools, and gives the generation with its result. A failure is the model's to deal with. */
async function runInternal(
  generation: Generation,
  { live }: TurnContext,
  { name, run }: InternalTool,
  request: RequestedCall,
  place: Pick<Exchange, "step" | "at">,
): Promise<Generation> {
  const use = { id: newCallId(), name, input: JSON.stringify(request.input, null, 2) ?? "{}" };
  const withResult = (status: Exchange["status"], text: string): Generation => ({
    ...generation,
    exchanges: [...generation.exchanges, { ...use, ...place, signature: request.signature, own: true, status, text }],
  });
  live.use(use);
  try {
    const { text = "", sources: found = [], excerpt, tools = [] } = await run(request.input, generation);
    const sources = uniqueBy([...generation.sources, ...found], keyOf);
    const numberOf = (source: Source): number => sources.findIndex((each) => keyOf(each) === keyOf(source)) + 1;
    if (found.some(isOthers)) live.describe({ exposed: true });
    if (found.some(({ type }) => type === "document"))
      live.describe({ route: sources.some(({ type }) => type === "web") ? "hybrid" : "documents" });
    if (found.length) await live.recordSources(sources);
    const shown = found.map((source) =>
      renderSource({ ...source, text: clip(source.text, excerpt ?? source.text.length) }, numberOf(source)),
    );
    const output = [text, ...shown].filter(Boolean).join("\n");
    // A document's text is not kept with the answer, so that deleting the document deletes it.
    const quotesDocuments = found.some(isPassage) || text.startsWith("<documents");
    const summary = found.length ? `Found sources ${found.map(numberOf).join(", ")}.` : "Listed the documents.";
    live.use({ ...use, output: quotesDocuments ? summary : output });
    return { ...withResult("done", output), sources, toolsInUse: [...tools, ...generation.toolsInUse] };
  } catch (cause) {
    live.signal.throwIfAborted();
    const error = request.problem ?? toErrorBody(cause).message;
    live.use({ ...use, error });
    return withResult("failed", `Error: ${error}`);
  }
}

/** Answers the model's calls to the turn's own tools at once, and adds its other calls to the answer. It runs none of those. */
export const takeCalls: Step = async (state, turn) => {
  const { live } = turn;
  let generation: Generation = { ...state.generation, begun: true };
  const { calls = [], thoughts = [] } = generation.reply ?? {};
  const place = { step: roundsOf(generation, turn), at: live.text.length };
  if (thoughts.length) live.describe({ thoughts: { ...live.thoughts, [place.step]: JSON.stringify(thoughts) } });
  if (calls.length > LIMITS.callsPerStep)
    live.notice(`The model asked for more than ${LIMITS.callsPerStep} tools at once, and the rest were left out.`);

  for (const request of calls.slice(0, LIMITS.callsPerStep)) {
    const internal = generation.prompt?.toolbox.internal.find(({ name }) => name === request.name);
    if (internal) {
      generation = await runInternal(generation, turn, internal, request, place);
      continue;
    }
    const tool = await findTool(request.name);
    if (tool) generation = { ...generation, toolsInUse: [tool, ...generation.toolsInUse] };
    const call = admit(request, tool, place);
    const asks = tool && !tool.free && call.status === "waiting";
    live.record(
      asks
        ? { ...call, caution: cautionFor(call, tool, await readingFor(state, turn, generation.sources, tool)) }
        : call,
    );
  }
  return { generation };
};
