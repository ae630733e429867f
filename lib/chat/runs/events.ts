import type { InferUIMessageChunk, UIMessage } from "ai";
import type { Source } from "../evidence";
import type { AnswerDetails, Turn } from "../views";

export interface Step {
  label: string;
  /** When a wait will be over, in milliseconds since 1970. */
  until?: number;
}

type RunData = {
  /** What the run is doing now. */
  step: Step;
  /** Sent before the text, so that its citations can be opened at once. */
  answer: AnswerDetails & { sources: Source[] };
  /** The last word on a run: its text replaces what was streamed. */
  turn: Turn;
};

/** A run is followed as an AI SDK UI message stream. */
export type RunEvent = InferUIMessageChunk<UIMessage<never, RunData>>;

export const TEXT_ID = "text";
