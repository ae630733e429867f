import type { ErrorBody } from "@/lib/errors";

/** Why a part of a file was left out. */
const REASONS = {
  otherFile: "other files, such as images and account details",
  notConversation: "entries that are not conversations",
  emptyThread: "conversations with no text",
  deletedThread: "messages of threads that are being deleted",
  hidden: "hidden and system messages",
  tool: "tool calls and results",
  reasoning: "passages of a model’s reasoning",
  media: "images, recordings and files in messages",
  unknown: "messages or parts of an unknown kind",
  emptyMessage: "messages with no text",
  repeatedId: "messages with the id of an earlier one",
  forgottenMemory: "memories that have been forgotten here",
} as const;

export type Reason = keyof typeof REASONS;
export type Skip = (reason: Reason, amount?: number) => void;

/** What was added. All are 0 when a file is imported again. */
export interface Counts {
  threads: number;
  messages: number;
  memories: number;
  documents: number;
}

export interface ImportReport extends Counts {
  /** Messages that an earlier import brought. */
  alreadyHere: number;
  skipped: { reason: Reason; what: string; count: number }[];
  /** What the person should know, in whole sentences. */
  notes: string[];
}

export interface ImportProgress extends Counts {
  stage: "checking" | "storing";
  /** How far the stage has got, from 0 to 1. */
  fraction: number;
}

/** A line of the reply to a client that asks for progress. The last is a report or an error. */
export type ImportLine = { progress: ImportProgress } | { report: ImportReport } | { error: ErrorBody };

/** The report of an import, while it is being written. */
export class Tally {
  readonly added: Counts = { threads: 0, messages: 0, memories: 0, documents: 0 };
  readonly notes: string[] = [];
  alreadyHere = 0;
  private readonly skipped = new Map<Reason, number>();

  readonly skip: Skip = (reason, amount = 1) => {
    if (amount) this.skipped.set(reason, (this.skipped.get(reason) ?? 0) + amount);
  };

  report(): ImportReport {
    const skipped = [...this.skipped]
      .map(([reason, count]) => ({ reason, what: REASONS[reason], count }))
      .sort((a, b) => b.count - a.count);
    return { ...this.added, alreadyHere: this.alreadyHere, skipped, notes: this.notes };
  }
}
