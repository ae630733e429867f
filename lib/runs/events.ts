import type { InferUIMessageChunk, UIMessage } from "ai";
import type { AnswerDetails, ToolUse } from "@/lib/turn/answer";
import type { Source } from "@/lib/turn/evidence/sources";
import type { ToolCall } from "@/lib/turn/tools/calls";
import type { Turn } from "./views";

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
  /** The next piece of it. As the protocol's own reasoning chunks, it would reach clients that join every `delta`. */
  reasoning: string;
  /** The text is cut back to this length: the rest was reasoning that nothing had marked as such until its end. */
  retract: number;
  /** Sent when one of the turn's own tools is called, and again with its outcome. */
  tool: ToolUse;
  /** Sent whenever a call to any other tool changes its status. */
  call: ToolCall;
  /** The last word on a run: its text replaces what was streamed. */
  turn: Turn;
};

/** A run is followed as an AI SDK UI message stream. */
export type RunEvent = InferUIMessageChunk<UIMessage<never, RunData>>;

export const TEXT_ID = "text";

/** An outcome takes the place of its call. */
export function withToolUse<Use extends { id: string }>(uses: Use[] = [], use: Use): Use[] {
  return [...new Map([...uses, use].map((each) => [each.id, each])).values()];
}
