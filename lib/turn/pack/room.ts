import { budgetFor, estimateTokens, isSlowReader, readableTokens } from "@/lib/models/budget";
import type { ModelProfile } from "@/lib/models/profile";
import type { State, TurnContext } from "../state";

/** How a prompt is shared out. Evidence is chosen by these figures, and `pack` has the last word. */

/** What a source's element takes, beside its text. */
export const SOURCE_FRAME_TOKENS = 32;
/** The share of a prompt that the conversation keeps, however many sources there are. */
export const HISTORY_SHARE = 0.25;
const INSTRUCTION_TOKENS = 450;
/** About ten quotes. */
const QUOTE_MODE_ROOM = 3_000;
/** How much longer a person waits for a summary or a list than for one fact. */
const PATIENCE = 3;

/** The most that the list of documents should take. */
export function roomForDocuments(profile: ModelProfile): number {
  return isSlowReader(profile) ? 100 : Math.min(2_500, 0.08 * budgetFor(profile).promptTokens);
}

/** The most source text that is worth the wait. */
export const worthTheWait = (profile: ModelProfile, patient: boolean): number =>
  readableTokens(profile) * (patient ? PATIENCE : 1);

export function roomForSources(
  { library, background }: State,
  { question }: TurnContext,
  { patient = false } = {},
): number {
  const profile = library.model?.profile;
  if (!profile) return QUOTE_MODE_ROOM;
  const { promptTokens } = budgetFor(profile);
  const { summary, messages } = background.conversation;
  const history = estimateTokens(summary + messages.map(({ text }) => text).join(""));
  const asked = library.pastes.some(({ id }) => id === question.id) ? 300 : estimateTokens(question.text);
  const taken =
    INSTRUCTION_TOKENS + roomForDocuments(profile) + asked + Math.min(history, HISTORY_SHARE * promptTokens);
  return Math.max(0, Math.min(promptTokens - taken, worthTheWait(profile, patient)));
}
