import { createContext, use } from "react";
import type { ModelChoice } from "@/lib/models/chat-model";
import type { Drafts } from "./drafts";
import type { OpenedSource } from "./highlighted-words";

/** What can be done from a message. It never changes, so that no message is drawn again because of it. */
export interface MessageActions {
  drafts: Drafts;
  /** Nothing of a temporary chat is kept in the browser. */
  temporary: boolean;
  /** Sends a message that a button stands for. */
  reply(text: string): void;
  searchAgain(id: string, query: string): void;
  openSource(source: OpenedSource): void;
  /** Resolves to whether the new version was stored. */
  edit(id: string, text: string): Promise<boolean>;
  /** With a model, the thread changes to it first. */
  retry(id: string, model?: ModelChoice | null): void;
  /** Makes a version of an answer with the sentence that starts there put right. */
  rewrite(id: string, start: number): void;
  /** Resolves to whether the decision was taken. */
  decide(approvalId: string, decision: string, query?: string): Promise<boolean>;
  showVersion(id: string): void;
  memoriesChanged(): void;
}

export const MessageActionsContext = createContext<MessageActions | undefined>(undefined);

export function useMessageActions(): MessageActions {
  const actions = use(MessageActionsContext);
  if (!actions) throw new Error("This component belongs inside a thread.");
  return actions;
}
