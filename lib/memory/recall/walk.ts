import { sameEntity } from "@/lib/memory/entities";
import { fingerprintOf, sensesOf } from "@/lib/memory/words";
import type { MemoryEntry } from "./memory-shelf";

/** Follows the entity graph from what a question names, for answers that no one memory holds. */

const HOPS = 2;
/** A busy entity leads everywhere, so only the paths that explain most of the question go on. */
const BEAM = 20;

interface Path {
  memories: MemoryEntry[];
  /** The entities by which it can go on, and those that it has been through. */
  open: string[];
  passed: string[];
  covered: Set<string>;
}

export interface Walk {
  /** The memories that name something that the question names. */
  named: Set<string>;
  /** For the memories on the best paths, how much of the question their path explains, from 0 to 1. */
  reached: Map<string, number>;
  /** Memories about whomever those paths end at, for a question whose words they lack. */
  beyond: Set<string>;
}

function namedIn(question: string, asked: Set<string>, keys: Set<string>): string[] {
  const words = ` ${fingerprintOf(question)} `;
  return [...keys].filter((key) =>
    key.startsWith("my ")
      ? sensesOf(key).length > 0 && sensesOf(key).every((sense) => asked.has(sense))
      : words.includes(` ${key} `) ||
        (words.includes(` ${key.split(" ")[0]} `) && sensesOf(key.split(" ")[0] ?? "").length > 0),
  );
}

export function walk(memories: MemoryEntry[], question: string): Walk {
  const asked = new Set(sensesOf(question));
  const linked = memories.filter(({ current, entities }) => current && entities.length);
  const named = namedIn(question, asked, new Set(linked.flatMap(({ entities }) => entities)));
  // "My sister's husband" is reached by way of the sister, and is not the person's own husband.
  const owned = new Set(sensesOf(question.match(/(?<=['’]s )\p{L}+/gu)?.join(" ") ?? ""));
  const starts = named.filter((key) => !(key.startsWith("my ") && sensesOf(key).every((sense) => owned.has(sense))));

  const among = (keys: string[]) => (key: string) =>
    keys.some((other) => sameEntity(key, other) && (key === other || !key.startsWith("my ")));
  const steps = ({ memories: before, open, passed, covered }: Path): Path[] =>
    linked
      .filter((memory) => !before.includes(memory) && memory.entities.some(among(open)))
      .map((memory) => {
        const explains = asked.intersection(memory.senses);
        const fresh = memory.entities.filter((key) => !among([...open, ...passed])(key));
        // "My sister Ana is married to Tom" leads on to Tom if the question is about a marriage, and else to Ana.
        const further = fresh.filter((key) => !memory.names.includes(key));
        const next = explains.size > 1 && further.length ? further : fresh;
        return {
          memories: [...before, memory],
          open: next,
          passed: [...passed, ...open],
          covered: covered.union(explains),
        };
      });

  const first = starts.flatMap((key) => steps({ memories: [], open: [key], passed: [], covered: new Set() }));
  const paths = [...first];
  let front = first;
  for (let hop = 0; hop < HOPS; hop++) {
    const beam = front
      .filter(({ open }) => open.length)
      .sort((a, b) => b.covered.size - a.covered.size)
      .slice(0, BEAM);
    // A hop must explain more of the question than the path did without it.
    front = beam.flatMap((path) => steps(path).filter(({ covered }) => covered.size > path.covered.size));
    paths.push(...front);
  }
  const most = paths.reduce((size, { covered }) => Math.max(size, covered.size), 0);
  const best = paths.filter(({ covered }) => covered.size === most);
  const shortest = best.reduce((length, { memories: { length: own } }) => Math.min(length, own), Infinity);
  const chosen = best.filter(({ memories: { length } }) => length === shortest).slice(0, BEAM);
  const ids = (some: Path[]): string[] => some.flatMap((path) => path.memories.map(({ id }) => id));
  // A path that only identifies someone has not yet said anything about them.
  const identifies = chosen.filter(({ memories: path }) => path.length <= HOPS && path.at(-1)?.identifies);
  return {
    named: new Set(ids(first)),
    reached: new Map(shortest > 1 ? ids(chosen).map((id) => [id, most / asked.size]) : []),
    beyond: new Set(
      identifies
        .flatMap(steps)
        .flatMap((path) => path.memories.at(-1)?.id ?? [])
        .slice(0, BEAM),
    ),
  };
}
