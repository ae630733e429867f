import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { ModelProfile } from "./profile";
import type { ModelServer } from "./servers";

/** `chat` answers. `fast` routes, titles, summarises and extracts. */
export type ModelRole = "chat" | "fast";

/** What a thread asks for. */
export type ModelChoice = {
  /** The name of a connection, `builtin`, or `none` for quote mode, which has no id. */
  provider: string;
  id: string;
  /** The connection now leads to another server than the thread's history went to, so the person must choose again. */
  moved?: boolean;
};

/** What a provider may need to know of a request. A `brief` one asks for a little JSON, and is not worth long thought. */
export interface RequestShape {
  brief: boolean;
  window: number;
  outputTokens: number;
}

export interface ChatModel {
  server: ModelServer;
  id: string;
  language: LanguageModelV4;
  /** Read afresh each time, since calls teach it. */
  readonly profile: ModelProfile;
  /** Whether the server's list of models has it. Undefined if there is no list to look in. */
  listed?: boolean;
  /** Why it will probably fail. It is tried all the same. */
  warning?: string;
  options?(request: RequestShape): Pick<LanguageModelV4CallOptions, "providerOptions" | "reasoning">;
}
