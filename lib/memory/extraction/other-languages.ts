import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { isDenied, marksChange } from "@/lib/memory/conflicts";
import type { Proposal } from "@/lib/memory/kinds";
import { asSentence } from "@/lib/memory/requests";
import { judgeWordings } from "@/lib/memory/rivals";
import { sensesOf } from "@/lib/memory/words";
import { oneLine } from "@/lib/text";
import type { Said } from "./said";
import { similarMemories } from "./similar";

/**
 * Corrections with no chat model, where the English rules cannot read. Nothing can reword a memory then, so a sentence
 * of the person's takes its place as it stands. The models must find the two on one subject and unable both to be true.
 * They find that of a second son too, so the sentence must also have a "no" or a "now", and one of the memory's words.
 */

const LEAST = { similarity: 0.3, contradiction: 0.85 };
/** In characters. What is longer, and was not asked for, is more than a correction. */
const LONGEST = { asked: 200, unasked: 70 };

function mayCorrect(statement: string, stored: string): boolean {
  const [said, held] = [statement, stored].map((text) => new Set(sensesOf(text, languageOf(statement))));
  return (isDenied(statement) || marksChange(statement)) && said?.isDisjointFrom(held ?? said) === false;
}

/** The memory that a statement takes back, if there plainly is one. */
async function revisedBy(actor: Actor, message: Said, statement: string): Promise<string | undefined> {
  if (statement.length > LONGEST.asked || languageOf(statement) === "en") return undefined;
  const [nearest] = await similarMemories(actor, message, [statement], LEAST.similarity);
  if (!nearest || !mayCorrect(statement, nearest.content)) return undefined;
  const judged = await judgeWordings(statement, nearest.content);
  const contradiction = judged ? Math.min(judged.fromSaid.contradicts, judged.fromStored.contradicts) : 0;
  return contradiction >= LEAST.contradiction ? nearest.id : undefined;
}

/** The "no" before a comma answers the last message, and says nothing in a memory. */
const withoutOpeningNo = (text: string): string =>
  text.replace(/^[\p{L}\p{M}]{1,6}[,，、،] ?/u, (opening) =>
    isDenied(opening) || marksChange(opening) ? "" : opening,
  );

/** `asked` is what the message asks to have remembered. Any other must be a short statement. */
export async function withCorrections(
  actor: Actor,
  message: Said,
  own: string,
  asked: Proposal[],
): Promise<Proposal[]> {
  const [only, another] = asked;
  if (only && !another) return [{ ...only, replaces: await revisedBy(actor, message, only.content) }];
  if (only || own.length > LONGEST.unasked || /[?？؟]/.test(own)) return asked;
  const replaces = await revisedBy(actor, message, asSentence(oneLine(own)));
  const content = asSentence(withoutOpeningNo(oneLine(own)));
  return replaces ? [{ kind: "general", content, replaces, origin: "automatic", byRule: true }] : [];
}
