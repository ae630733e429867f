import { isAmong, sensesOf } from "@/lib/memory/words";
import { oneLine } from "@/lib/text";
import { askInBackground } from "@/lib/threads/background-call";
import { NAME_SUBJECT, sentencePrompt } from "./prompts";
import { type Reading, roomFor } from "./reading";

const PRONOUN = /^(?:He|She|It|They)(?= |['’]s )/;
const NAMED = /^(?:[Mm]y|[Oo]ur)(?: \p{Ll}+)+ (\p{Lu}.*)$/u;
const MOST_WORDS = 6;

/** "She has asthma" means nothing once it stands alone, so the model is asked who that is. Only the person's words are taken from its answer. */
export async function withSubject({ actor, message, choice }: Reading, fact: string): Promise<string> {
  if (!PRONOUN.test(fact)) return fact;
  const prompt = (tokens: number): string => sentencePrompt(roomFor(message.text, tokens), fact);
  const reply = await askInBackground({ ...NAME_SUBJECT, actor, choice, prompt });
  const said = sensesOf(message.text);
  const words = oneLine(reply?.subject ?? "")
    .replaceAll(",", "")
    .split(" ");
  const subject = words.filter((word) => sensesOf(word).every((sense) => isAmong(sense, said))).join(" ");
  if (words.length > MOST_WORDS || !sensesOf(subject).length) return fact;
  const rest = fact.replace(PRONOUN, "").replace(/^['’]s (got )?/, (_, has) => (has ? " has " : " is "));
  // A name stays right when a girlfriend becomes a wife.
  const shortest = (/^(?:He|She)/.test(fact) && NAMED.exec(subject)?.[1]) || subject;
  return shortest.charAt(0).toUpperCase() + shortest.slice(1) + rest;
}
