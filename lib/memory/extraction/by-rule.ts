import { type Actor, asActor } from "@/lib/db/client";
import { LIMITS } from "@/lib/limits";
import { statementOf } from "@/lib/memory/claims";
import { entitiesIn } from "@/lib/memory/entities";
import type { Proposal } from "@/lib/memory/kinds";
import { knownPeople } from "@/lib/memory/relations";
import { opensRolePlay, proposalsByRule } from "@/lib/memory/rules";
import { clip } from "@/lib/text";
import { stanceOf } from "./classifiers";
import type { Earlier } from "./said";

/** Extraction with no chat model: plain English statements, and "I meant…". */

const SURE = { fiction: 0.8, corrects: 0.6 };
const MEANT =
  /^(?:\w+[,.!:]? ){0,3}?(?:i )?meant (?:to say )?(?<now>[^,.!?]{1,40}?)(?:,? not (?<was>[^,.!?]{1,40}))?[.!]?$/i;
const SHAPES = [
  /\b(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b/gi,
  /\b\p{L}+\d+\b/gu,
  /(?<=^|\S )\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*/gu,
];

/** The stretches of a memory that a value could stand in place of: those of its shape. */
function placesFor(value: string, content: string): string[] {
  const shape = SHAPES.find((each) => value.match(each)?.[0] === value);
  if (shape) return [...content.matchAll(shape)].flatMap(({ 0: found, index }) => (index ? found : []));
  const object = statementOf({ content })?.object;
  return object && !value.includes(" ") && !object.includes(" ") ? [object] : [];
}

/** Puts the new value into the memory that the last message made, if there is just one place for it. */
function repairOf(text: string, [last]: Earlier): Proposal[] {
  const { now, was } = MEANT.exec(text.trim().replaceAll("’", "'"))?.groups ?? {};
  // After a question, the slip may as well have been in that.
  if (!now || !last || (!was && last.text.includes("?"))) return [];
  const named = (content: string): string[] => {
    const at = content.toLowerCase().indexOf(was?.toLowerCase() ?? "");
    return at < 0 ? [] : [content.slice(at, at + (was?.length ?? 0))];
  };
  const [only, another] = last.notes.flatMap((note) =>
    (was ? named(note.content) : placesFor(now, note.content)).map((place) => ({ ...note, place })),
  );
  if (!only || another) return [];
  const content = only.content.replace(only.place, () => now);
  return [
    {
      kind: statementOf({ content })?.kind ?? "general",
      content,
      replaces: only.id,
      origin: "automatic",
      byRule: true,
    },
  ];
}

export async function findByRule(actor: Actor, text: string, earlier: Earlier): Promise<Proposal[]> {
  if (earlier.some((each) => opensRolePlay(each.text))) return [];
  const names = entitiesIn(clip(text, LIMITS.memoryCharacters)).map(({ name }) => name);
  let proposals = proposalsByRule(text, names);
  // Few messages state anything about someone by name, and only those need the look-up.
  if (proposals.length > proposalsByRule(text).length)
    proposals = proposalsByRule(text, await asActor(actor, (tx) => knownPeople(tx, names)));
  if (!proposals.length) return repairOf(text, earlier);
  const stance = await stanceOf(actor, text);
  if (stance.fiction >= SURE.fiction) return [];
  const corrects = stance.corrects >= SURE.corrects ? { messageId: earlier[0]?.id } : undefined;
  return proposals.map((proposal) => ({ ...proposal, corrects }));
}
