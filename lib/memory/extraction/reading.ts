import { closest, distance } from "fastest-levenshtein";
import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { statementOf } from "@/lib/memory/claims";
import type { Proposal } from "@/lib/memory/kinds";
import { clipToTokens } from "@/lib/models/budget";
import type { ChatModel, ModelChoice } from "@/lib/models/chat-model";
import { entailmentModel } from "@/lib/models/entailment";
import type { Entailment } from "@/lib/models/local/protocol";
import type { Earlier, Said } from "./said";

/** What the questions to a chat model have in common. */

export interface Reading {
  actor: Actor;
  message: Said & { threadId: string };
  earlier: Earlier;
  model: ChatModel;
  choice: ModelChoice | null;
}

/** The classifiers are there for small models, and would overrule a large one where that is right. */
export const isTrusted = ({ model }: Reading): boolean => !model.profile.local;

export const roomFor = (text: string, tokens: number): string => clipToTokens(text, Math.min(tokens / 2, 1_500));

/** Undefined if the entailment model is not there, or cannot read these. */
export async function judge({ message }: Reading, premise: string, claim: string): Promise<Entailment | undefined> {
  const around = languageOf(message.text);
  return [premise, claim].every((text) => languageOf(text, around) === "en")
    ? entailmentModel()(premise, claim)
    : undefined;
}

/** A model respells a name that it takes for a typo. */
export function withOwnSpelling(fact: string, message: string): string {
  const typed = message.match(/\p{L}{4,}/gu) ?? [];
  const known = typed.map((word) => word.toLowerCase());
  return fact.replace(/(?<=\p{Ll} )\p{Lu}\p{Ll}{3,}/gu, (name) => {
    const near = known.length ? closest(name.toLowerCase(), known) : "";
    const isRespelt =
      near[0] === name[0]?.toLowerCase() && distance(near, name.toLowerCase()) === 1 && near.at(-1) === name.at(-1);
    return isRespelt ? name.charAt(0) + near.slice(1) : name;
  });
}

export const proposalOf = (content: string, context?: string): Proposal => {
  const { kind = "general", subject, predicate, object, denied } = statementOf({ content }) ?? {};
  const fields = kind === "semantic" && !denied ? { subject, predicate, object } : {};
  return { kind, content, fields, context, origin: "automatic" };
};
