import { channel } from "node:diagnostics_channel";
import type { ModelMessage } from "ai";
import type { Usage } from "./call-log";

/** One request to a chat model, as it was sent, and what came of it. */
export interface Transcript {
  purpose: string;
  instructions: string;
  messages: ModelMessage[];
  reply: string;
  usage?: Usage;
  error?: string;
}

/** Evaluations listen here, in their own process. Nothing in the product does, so no prompt is ever kept. */
export const transcripts = channel("footnote:model-call");
