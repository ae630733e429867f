import type { ErrorCode } from "@/lib/errors";
import type { Verdict } from "@/lib/search/evaluator";
import type { Source } from "./evidence/sources";
import type { ToolCall } from "./tools/calls";
import type { CheckedSentence, Doubt } from "./verify/verdicts";

export type Route = "direct" | "documents" | "hybrid" | "web";

/** A call to one of the turn's own tools, such as a search of memory, with its input and what came back as JSON or plain text. */
export type ToolUse = { id: string; name: string; input: string; output?: string; error?: string };

/** A picture, or a page that has one. */
export type Figure = { documentId: string; page: number };

export interface QuestionDetails {
  /** The message is a draft, to be checked and not answered. */
  check?: boolean;
}

export interface AnswerDetails extends QuestionDetails {
  route?: Route;
  verdict?: Verdict;
  /** What the documents or the web were searched for. */
  query?: string;
  /** The web was searched, and gave no results. */
  foundNothing?: boolean;
  /** The passages that the evaluator scored, whether or not they were kept. `part` is what `page` counts, if not pages. */
  considered?: { id: string; name: string; page: number; part?: string; score: number }[];
  /** What the question is about, which the answer shows. */
  figures?: Figure[];
  sentences?: CheckedSentence[];
  /** Stored only by answers that have no `sentences`. */
  doubts?: Doubt[];
  /** `none` is quote mode. Absent when Footnote itself replied, as it does to "Remember that…". */
  provider?: string;
  model?: string;
  /** Things that the person should know about this answer, such as that their message was shortened. */
  notices?: string[];
  /** What the run did, in order. */
  steps?: string[];
  /** What the model wrote for itself before it answered. It enters no later prompt. */
  reasoning?: string;
  /** By round of calls, as JSON: the reasoning that its server wants to see again. It is kept only until the answer ends. */
  thoughts?: Record<number, string>;
  tools?: ToolUse[];
  /** Calls to the calculator, to other built-in tools and to servers, in order. */
  calls?: ToolCall[];
  error?: string;
  errorCode?: ErrorCode;
  /** Its text was deleted along with a memory. */
  erased?: boolean;
  /** It was given an event, or someone else's memory. */
  exposed?: boolean;
  /** It waits for a yes to forget its sources, or everything, and what it has just forgotten can be brought back. */
  forgetting?: { offers?: "sources" | "everything"; undoable?: boolean };
  /** Present while the run waits for jobs, which must then not give way to it. */
  awaitsJobs?: true;
  /** The hosted provider from which something said to a local model was kept, because the person has yet to be asked. */
  withheldFrom?: string;
}

/** An answer's last form. `order` has the present numbers of all its sources, in their new order. */
export interface Revision {
  text: string;
  order: number[];
  details: AnswerDetails;
}

/** Where a turn's steps write the answer. A run streams and stores what it is given. */
export interface AnswerWriter {
  readonly run: { answerId: string };
  /** Aborts when the run is stopped. */
  readonly signal: AbortSignal;
  text: string;
  readonly calls: ToolCall[];
  readonly thoughts: Record<number, string>;
  write(delta: string): void;
  think(delta: string): void;
  retract(from: number): void;
  /** Takes effect as the run ends, so that the stored text and the stored numbers always agree. */
  revise(revision: Revision): void;
  step(label: string, waitSeconds?: number): void;
  notice(text: string): void;
  describe(details: AnswerDetails): void;
  recordSources(sources: Source[]): Promise<void>;
  record(call: ToolCall): void;
  use(use: ToolUse): void;
  store(): Promise<void>;
}
