import { rememberRequest } from "@/lib/memory/requests";
import { isSum } from "@/lib/tools/arithmetic/notation";
import { KINDS, type Kind, likeliest } from "./classifier";
import type { Request } from "./request";

export type Task = Exclude<Kind, "text"> | "remember";

/** What a message is after. It holds no text, so a checkpoint can keep it. */
export interface Understanding {
  task: Task;
  /** How sure the task is, from 0 to 1. */
  confidence: number;
  /** The documents that it names. */
  documentIds: string[];
  /** It names a file exactly, or a page or a section. */
  pointed: boolean;
  /** How likely it is that a right answer needs fresh or local facts. */
  freshness: number;
  /** It cannot be understood without the messages before it. */
  followsUp: boolean;
  /** It is about a document as a whole, or about all that is known of the person. */
  whole: boolean;
  /** It has nothing to do with any document. */
  general: boolean;
  /** It brings the text that it is about. */
  ownText: boolean;
}

export const PLAIN_QUESTION: Understanding = {
  task: "question",
  confidence: 0,
  documentIds: [],
  pointed: false,
  freshness: 0,
  followsUp: false,
  whole: false,
  general: false,
  ownText: false,
};

/** Below this the fast model is asked, where there is one. */
export const SURE = 0.6;
/** Only from this up are the documents passed over on the classifier's word. */
export const CERTAIN = 0.9;
/** From this freshness up, the web comes first with no second opinion. */
export const SURELY_FRESH = 0.7;

/** These keep the documents from the model, or have them read through at some cost, so they are taken only from these likelihoods up. */
const LEAST_LIKELIHOOD: Partial<Record<Kind, number>> = {
  ...{
    chat: SURE,
    statement: SURE,
    calculate: SURE,
    search: SURE,
    action: SURE,
    activity: SURE,
    rework: SURE,
    doubt: SURE,
  },
  list: 0.8,
  forget: SURE,
};
const ABOUT_LAST_ANSWER: Kind[] = ["rework", "doubt"];

function taskOf(message: string, request: Request, hasHistory: boolean): Pick<Understanding, "task" | "confidence"> {
  if (rememberRequest(message)?.rest === "") return { task: "remember", confidence: 1 };
  if (isSum(message)) return { task: "calculate", confidence: 1 };
  if (!/[\p{L}\p{N}]/u.test(message)) return { task: "chat", confidence: 1 };
  const { classification, pasted } = request;
  const { kinds } = classification;
  const isPossible = (kind: Kind): boolean =>
    !(ABOUT_LAST_ANSWER.includes(kind) && (!hasHistory || pasted)) &&
    !((kind === "chat" || kind === "forget") && pasted);
  // Pasted text alone asks for nothing, so what is likely to be such text counts towards a statement.
  const chance = (kind: Kind): number => kinds[kind] + (kind === "statement" ? kinds.text : 0);
  const candidates = KINDS.filter(
    (kind) => kind !== "text" && isPossible(kind) && chance(kind) >= (LEAST_LIKELIHOOD[kind] ?? 0),
  );
  const task = (chance("statement") >= SURE ? "statement" : likeliest(classification, candidates)) as Exclude<
    Kind,
    "text"
  >;
  // What is likelier to need fresh facts than to be its task is a question.
  const isQuestion = chance(task) < Math.min(classification.traits.fresh, SURELY_FRESH) && task !== "search";
  return isQuestion ? { task: "question", confidence: kinds.question } : { task, confidence: chance(task) };
}

/** What the local classifier makes of a message, before anything is known of the documents. */
export function understandLocally(message: string, request: Request, hasHistory: boolean): Understanding {
  const { traits } = request.classification;
  return {
    ...PLAIN_QUESTION,
    ...taskOf(message, request, hasHistory),
    freshness: traits.fresh,
    followsUp: hasHistory && traits.followUp >= 0.5,
    whole: traits.whole >= 0.5,
    general: traits.general >= 0.5,
    ownText: request.pasted !== undefined,
  };
}
