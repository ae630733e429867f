import { budgetFor, isSlowReader } from "@/lib/models/budget";
import { PICTURE_TOKENS } from "@/lib/models/pictures";
import type { ModelProfile } from "@/lib/models/profile";
import { tokensOf } from "@/lib/models/tool-calling";
import { count } from "@/lib/text";
import { partlyRead, SOME_ROWS } from "@/lib/turn/compute/some-rows";
import { withoutCitations } from "@/lib/turn/evidence/citations";
import { describeCoverage } from "@/lib/turn/evidence/coverage";
import { isPassage, keyOf, type Source } from "@/lib/turn/evidence/sources";
import { guidanceOnSight, withPictures } from "@/lib/turn/figures/look";
import { earlierCalls, exchangeMessages, renderEarlier } from "@/lib/turn/tools/exchanges";
import type { InternalTool } from "@/lib/turn/tools/internal-tool";
import { type Toolbox, toolboxFor } from "@/lib/turn/tools/toolbox";
import { explainNoTools } from "@/lib/turn/tools/without-tools";
import { CERTAIN } from "@/lib/turn/understand/understanding";
import type { State, Step, TurnContext } from "../state";
import { type Candidate, cutMiddle, type Guidance, pack } from "./pack";
import { renderDocuments } from "./render";
import { HISTORY_SHARE, roomForDocuments, worthTheWait } from "./room";

/** A mode's part in a prompt. */
export interface Prompting {
  instructions(state: State, profile: ModelProfile, usesTools: boolean): string;
  /** Given the sources that fit. */
  guidance(state: State, profile: ModelProfile, toolbox: Toolbox, included: Source[]): Guidance;
  tools(state: State, turn: TurnContext): InternalTool[];
}

/** The most of a prompt that this answer's calls may take, and those of earlier answers. */
const SHARE = { calls: 0.45, earlierCalls: 0.15 };
/** What stays of a long paste in its own message: its ends, where people say what it is and what they want. */
const PASTE_ENDS_TOKENS = 300;
const SHORTENED = "(This message is shortened here. Its pasted text is given as sources.)";
const TOOLS_FAILED = "the model failed when it was offered tools. Try again, or choose another.";

function sourcesFor({ generation, coverage }: State): Candidate[] {
  const { begun, candidates, sources } = generation;
  const given = new Set(sources.map(keyOf));
  // What a tool found stands in its result, and is not among the candidates.
  return candidates
    .filter((source) => !begun || given.has(keyOf(source)))
    .map((source) => ({ ...source, text: coverage?.notes?.texts.get(keyOf(source)) ?? source.text }));
}

/** Builds the next request to the model, and tells the person what did not fit. */
export const packPrompt =
  (prompting: Prompting): Step =>
  async (state, turn) => {
    const { background, library, generation, coverage, evidence, understanding } = state;
    const { live, question } = turn;
    const profile = library.model?.profile;
    if (!profile) throw new Error("There is no model to pack a prompt for.");
    const { promptTokens, outputTokens } = budgetFor(profile, generation.scale);
    const toolbox = toolboxFor(state, turn, promptTokens, prompting.tools(state, turn));
    const offers = [...toolbox.tools, ...toolbox.internal];
    const calls = [...generation.exchanges, ...live.calls];
    const exchanges = exchangeMessages(calls, live.text, promptTokens * SHARE.calls, offers.length > 0, live.thoughts);
    const earlier = renderEarlier(earlierCalls(background.conversation), promptTokens * SHARE.earlierCalls);
    const noTools = generation.withTools ? "" : explainNoTools(state, turn, profile.tools ? TOOLS_FAILED : undefined);

    const sources = sourcesFor(state);
    const { sight } = generation;
    const inEvidence = new Set(evidence.map(keyOf));
    const passagesIn = (some: Source[]): number =>
      some.filter((each) => isPassage(each) && inEvidence.has(keyOf(each))).length;
    const coverageOf = (included: Source[]): ReturnType<typeof describeCoverage> | undefined =>
      coverage && describeCoverage(coverage, passagesIn(generation.candidates), passagesIn(included));
    const shown = ({ id, text }: { id: string; text: string }): string => {
      if (!library.pastes.some((paste) => paste.id === id)) return text;
      if (sources.some((source) => source.id === id)) return `${cutMiddle(text, PASTE_ENDS_TOKENS)}\n\n${SHORTENED}`;
      // A turn that is not about an earlier paste does not let it crowd out the messages before it.
      return id === question.id
        ? text
        : cutMiddle(text, Math.min(promptTokens * HISTORY_SHARE, worthTheWait(profile, false) / 2));
    };
    const { task, confidence } = understanding;
    // "What should I do?" is taken for writing, though never surely, and wants a quick answer.
    const isPatient =
      coverage?.method !== "search" ||
      task === "summarise" ||
      task === "compare" ||
      (task === "write" && confidence >= CERTAIN);
    // A small model that is told of "the sources" reviews them one by one, and does not answer.
    const isBrief = isSlowReader(profile) && coverage?.method === "search";
    const packed = pack(
      {
        instructions: prompting.instructions(state, profile, Boolean(offers.length || calls.length || earlier)),
        documents: renderDocuments(library, roomForDocuments(profile) * generation.scale),
        summary: background.conversation.summary,
        // The numbers in earlier answers belong to other sources.
        history: background.conversation.messages.map((message) => ({
          role: message.role,
          text: withoutCitations(shown(message), message.sourceCount),
        })),
        sources,
        unnamed: isSlowReader(profile) && library.documents.length === 1,
        sourceTokens: worthTheWait(profile, isPatient && state.search !== "done"),
        numbering: generation.begun ? generation.sources : undefined,
        unchanging:
          coverage && !coverage.isPart && !coverage.notes && passagesIn(sources) >= coverage.total ? coverage.total : 0,
        earlier,
        guidance: (included) => {
          const own = prompting.guidance(state, profile, toolbox, included);
          const someRows = partlyRead(library, included).length ? SOME_ROWS.toModel : "";
          const before = [
            isBrief ? "" : coverageOf(included)?.toModel,
            someRows,
            noTools,
            guidanceOnSight(sight),
            own.before,
          ];
          return { ...own, before: before.filter(Boolean).join(" ") };
        },
        question: shown(question),
      },
      promptTokens,
      tokensOf(offers) + exchanges.tokens + (sight?.pictures.length ?? 0) * PICTURE_TOKENS,
    );

    const included = new Set(packed.included.map(keyOf));
    const { dropped } = packed;
    const notices = [
      dropped.middleOfQuestion && "Your message is longer than this model can read, so its middle was left out.",
      !generation.begun &&
        dropped.messages > 0 &&
        `${count(dropped.messages, "earlier message")} did not fit in this model’s window.`,
      !generation.begun && coverageOf(packed.included)?.toPerson,
      partlyRead(library, generation.begun ? generation.sources : packed.included).length > 0 && SOME_ROWS.toPerson,
    ];
    return {
      generation: {
        ...generation,
        sources: generation.begun
          ? generation.sources
          : generation.candidates.flatMap(({ priority: _, ...source }) => (included.has(keyOf(source)) ? source : [])),
        prompt: {
          instructions: packed.instructions,
          messages: [...withPictures(packed.messages, sight), ...exchanges.messages],
          toolbox,
          outputTokens,
          mayBeEmpty: calls.length > 0 && Boolean(live.text || live.calls.length),
          notices: notices.filter((notice) => typeof notice === "string"),
        },
      },
    };
  };
