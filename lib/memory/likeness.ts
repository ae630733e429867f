import { languageOf } from "@/lib/language/detect";
import { fold } from "@/lib/language/words";
import type { Entailment } from "@/lib/models/local/protocol";
import { NAME } from "./statements";
import { fingerprintOf, namedRoles, rolesIn, sensesOf } from "./words";

/**
 * Tells a paraphrase from a near miss. Vectors cannot: "I run every morning" and "I run every evening" are closer
 * than most true paraphrases. The entailment model can, and without it the words decide. A doubt leaves two memories.
 */

/** `fuller` is a paraphrase that says all that the stored wording does, and more. */
export type Likeness = "same" | "fuller" | "different";

/** What the entailment model makes of a new statement and a stored one, with each as the premise. */
export type Entailments = Record<"fromSaid" | "fromStored", Entailment>;

interface Comparison {
  similarity?: number;
  entailments?: Entailments;
  /** Both were made from one message. */
  sameSource?: boolean;
}

/** Of a repeat: how surely one must follow from the other, and the other from it. Less will do where no word is lost. */
const ENTAILED = { oneWay: 0.7, otherWay: 0.3, ifNothingLost: 0.15 };
/** The multilingual model nearly takes "I worked there" for "I work there". Two wordings of one message are less likely to differ so. */
const IN_ANY_LANGUAGE = { oneWay: 0.98, otherWay: 0.98, ifSameSource: 0.5 };
/** A near miss may be found to follow, but seldom with as little doubt as a paraphrase. More is allowed where the words agree. */
const CONTRADICTED = { most: 0.0065, ifWordsAgree: 0.3 };

/** With the same words, or with words that only one of the two has, or with some on each side. */
const NEEDED_SIMILARITY = { same: 0.4, oneSided: 0.72, twoSided: 0.82 };

const LIGHT = new Set(
  sensesOf(`really truly absolutely definitely big huge great lot something thing one person always usually generally
    every get give go make take suffer own owner named user currently now still most best over more back out head
    time part routine habit use using reaction cause around any way kind sort happen serious severe badly`),
);
const HABIT = new Set(sensesOf("like drink eat"));
const DENIAL = /\b(?:not|never|no|cannot|hates?|dislikes?|without|dont|doesnt)\b|n['’]t\b/i;
const OVER =
  /\b(?:used to|no longer|any ?more|former|quit|stopped|g[ai]ven? up|left|until|ago|sold|as a child|was|were|had|worked|lived|drove|want|plan|will|would like)\b/i;
const TIMES =
  /\b(?:\p{L}+days?|days|morning|evening|nights?|afternoon|weekend|january|february|march|april|june|july|august|september|october|november|december|least|before|after)\b/giu;
const NAMES = new RegExp(`(?<=\\S )${NAME}`, "gu");
/** In "tea to coffee" and "Ana reports to Bo", the order is the meaning. */
const ORDERED = /\b(?:than|prefers?|from .+ to|reports? to|owes?|['’]s)\b|['’]s /i;

const particularsOf = (text: string): Set<string> =>
  new Set([...rolesIn(text), ...sensesOf([...(text.match(TIMES) ?? []), ...(text.match(NAMES) ?? [])].join(" "))]);

/** The words on either side of each word that has one of these senses. */
function surroundings(text: string, senses: Set<string>): { before: string; after: string }[] {
  const words = fingerprintOf(text).split(" ");
  return words.flatMap((word, at) =>
    sensesOf(word).some((sense) => senses.has(sense))
      ? { before: words[at - 1] ?? "^", after: words[at + 1] ?? "$" }
      : [],
  );
}

function likenessByWords(said: string, stored: string, similarity: number | undefined): Likeness {
  if (DENIAL.test(said) !== DENIAL.test(stored) || OVER.test(said) !== OVER.test(stored)) return "different";
  const [ours, theirs] = [said, stored].map((text) => new Set(sensesOf(text).filter((sense) => !LIGHT.has(sense)))) as [
    Set<string>,
    Set<string>,
  ];
  const [added, dropped, shared] = [ours.difference(theirs), theirs.difference(ours), ours.intersection(theirs)];
  const differing = added.union(dropped);
  const particular = particularsOf(said).union(particularsOf(stored));
  if (!shared.size || [...differing].some((sense) => particular.has(sense) || /\d/.test(sense))) return "different";
  const numbers = (text: string): string => text.match(/\d+/g)?.join() ?? "";
  if (numbers(said) && numbers(stored) && numbers(said) !== numbers(stored)) return "different";
  const order = (senses: Set<string>): string => [...senses].filter((sense) => shared.has(sense)).join();
  const namesSwap = order(ours.intersection(particular)) !== order(theirs.intersection(particular));
  if (
    order(ours) !== order(theirs) &&
    ((ORDERED.test(said) && ORDERED.test(stored)) || (namesSwap && !rolesIn(said).length))
  )
    return "different";
  if (/\bthan\b/i.test(said + stored) && (differing.size || order(ours) !== order(theirs))) return "different";
  if (!differing.size) return (similarity ?? 1) >= NEEDED_SIMILARITY.same ? "same" : "different";

  // "I drink my coffee black" and "I like my coffee black" differ in nothing that matters.
  if (shared.size > 1 && differing.isSubsetOf(HABIT) && (similarity ?? 0) >= NEEDED_SIMILARITY.oneSided) return "same";
  // A light verb says little beside its like, and a lot in place of another: "I own a flat", "I rent a flat".
  if (
    [said, stored].some((text) =>
      sensesOf(/^i (\p{L}+)/iu.exec(text)?.[1] ?? "").some((sense) => differing.has(sense)),
    ) &&
    [said, stored].some((text) => /^i (?:own|have|make|use|give|take)\b/i.test(text))
  )
    return "different";
  const [here, there] = [surroundings(said, added), surroundings(stored, dropped)];
  const replaces = here.some((a) => there.some((b) => a.before === b.before || a.after === b.after));
  // "Table tennis" is not tennis.
  const narrows = [...here, ...there].some(
    ({ before, after }) => sensesOf(after).some((sense) => shared.has(sense)) && !/^(\^|i)$/.test(before),
  );
  const needed = added.size && dropped.size ? NEEDED_SIMILARITY.twoSided : NEEDED_SIMILARITY.oneSided;
  if (replaces || narrows || differing.size > 3 || (similarity ?? 0) < needed) return "different";
  return dropped.size ? "same" : "fuller";
}

const NO_LONGER = /\b(?:used to|once|former|no longer|any ?more)\b/i;

/** Entailment models are careless with names, numbers and tenses: to them, "I used to report to Helena" is "I report to Helen". */
export function mayBeRepeat(said: string, stored: string): boolean {
  const swaps = (pick: (text: string) => Iterable<string>): boolean => {
    const [ours, theirs] = [new Set(pick(said)), new Set(pick(stored))];
    return !ours.isSubsetOf(theirs) && !theirs.isSubsetOf(ours);
  };
  const names = (text: string): string[] =>
    sensesOf((text.match(NAMES) ?? []).filter((name) => /\p{Ll}/u.test(name)).join(" "));
  const lacksName = (text: string, other: string): boolean =>
    names(text).some((name) => !sensesOf(other).includes(name));
  // A name may also open a sentence, or be typed in lower case.
  const hasOwnWord = (text: string, other: string): boolean =>
    sensesOf(text).some((sense) => !LIGHT.has(sense) && !sensesOf(other).includes(sense));
  const isRenamed =
    (lacksName(said, stored) && hasOwnWord(stored, said)) || (lacksName(stored, said) && hasOwnWord(said, stored));
  // "I have low blood pressure" does entail "I don't have high blood pressure".
  const deniesOther =
    DENIAL.test(said) !== DENIAL.test(stored) &&
    new Set(sensesOf(said)).intersection(new Set(sensesOf(stored))).size > 1 &&
    hasOwnWord(said, stored) &&
    hasOwnWord(stored, said);
  const numbers = (text: string): string[] => sensesOf(text).filter((sense) => /^\d/.test(sense));
  const times = (text: string): string[] => sensesOf(text.match(TIMES)?.join(" ") ?? "");
  return (
    !isRenamed &&
    !deniesOther &&
    ![numbers, times, namedRoles].some(swaps) &&
    NO_LONGER.test(said) === NO_LONGER.test(stored)
  );
}

/** The rules above know only English words, so here the multilingual model must be sure. The wording that holds the other is kept. */
function likenessInAnyLanguage(said: string, stored: string, { entailments, sameSource }: Comparison): Likeness {
  if (fold(fingerprintOf(said)) === fold(fingerprintOf(stored))) return "same";
  if (!entailments || !mayBeRepeat(said, stored)) return "different";
  const [fromSaid, fromStored] = [entailments.fromSaid.entails, entailments.fromStored.entails];
  if (Math.min(fromSaid, fromStored) < IN_ANY_LANGUAGE[sameSource ? "ifSameSource" : "otherWay"]) return "different";
  if (fromStored >= IN_ANY_LANGUAGE.oneWay) return "same";
  return fromSaid >= IN_ANY_LANGUAGE.oneWay ? "fuller" : "different";
}

export function likenessOf(said: string, stored: string, comparison: Comparison): Likeness {
  const { similarity, entailments } = comparison;
  if (fingerprintOf(said) === fingerprintOf(stored)) return "same";
  if ([said, stored].some((text) => languageOf(text) !== "en")) return likenessInAnyLanguage(said, stored, comparison);
  const byWords = likenessByWords(said, stored, similarity);
  if (!entailments) return byWords;
  const { fromSaid, fromStored } = entailments;
  const [least, most] = [
    Math.min(fromSaid.entails, fromStored.entails),
    Math.max(fromSaid.entails, fromStored.entails),
  ];
  const doubt = Math.max(fromSaid.contradicts, fromStored.contradicts);
  if (byWords !== "different")
    return most < ENTAILED.otherWay || doubt > CONTRADICTED.ifWordsAgree ? "different" : byWords;
  const needed = fromStored.entails === most ? ENTAILED.ifNothingLost : ENTAILED.otherWay;
  return most >= ENTAILED.oneWay && least >= needed && doubt <= CONTRADICTED.most && mayBeRepeat(said, stored)
    ? "same"
    : "different";
}
