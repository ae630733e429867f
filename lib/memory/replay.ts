import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { oneLine } from "@/lib/text";
import { isoIn } from "@/lib/time-zones";
import type { Kept } from "./keeper";
import { KIND_FIELDS, KINDS, memoryFields } from "./kinds";
import { addMemory } from "./memories";
import { DAY_MS } from "./periods";
import { indexProgress } from "./recall/indexing";
import { type MemoryTerms, memoryWeights } from "./recall/rank";
import { recall } from "./recall/recall";
import type { Hit } from "./recall/recallable";

const time = z
  .union([z.iso.datetime({ offset: true, local: true }), z.iso.date()], "must be an ISO 8601 date or time")
  .pipe(z.coerce.date());

const scenarioSchema = z.object(
  {
    name: textSchema(200).optional(),
    query: textSchema(LIMITS.messageCharacters),
    limit: z.number().int().min(1).max(100).default(10),
    /** The moment from which recency, `daysAgo` and "last week" count. */
    now: time.optional(),
    memories: z
      .array(
        memoryFields
          .partial()
          .required({ content: true })
          .extend({
            kind: z.enum(KINDS).default("general"),
            at: time.optional(),
            daysAgo: z.number().min(0).max(36_500).optional(),
          })
          .loose()
          .superRefine((memory, context) => {
            for (const { path, message } of KIND_FIELDS[memory.kind].safeParse(memory).error?.issues ?? [])
              context.addIssue({ code: "custom", path, message });
          }),
        "must be a list",
      )
      .min(1, "cannot be empty")
      .max(5_000, "can have at most 5,000 entries"),
  },
  'a scenario must be an object with "query" and "memories"',
);

export type Scenario = z.output<typeof scenarioSchema>;
export const parseScenario = (input: unknown): Scenario => parseInput(scenarioSchema, input);

export interface Replay {
  name?: string;
  query: string;
  /** Null if memories were matched by their words alone. */
  embedder: string | null;
  formula: string;
  weights: MemoryTerms;
  stored: { content: string; outcome: Kept["outcome"] }[];
  matches: Pick<Hit, "kind" | "text" | "at" | "validTo" | "score" | "parts">[];
}

/** Stores a scenario's memories through the keeper, oldest first, and runs its query through chat's own recall. */
export async function replay(
  actor: Actor,
  { name, query, limit, now = new Date(), memories }: Scenario,
): Promise<Replay> {
  const dated = memories.map(({ at, daysAgo = 0, ...memory }) => ({
    memory,
    at: at ?? new Date(+now - daysAgo * DAY_MS),
  }));
  const stored: Replay["stored"] = [];
  for (const { memory, at } of dated.sort((a, b) => +a.at - +b.at)) {
    const { outcome } = await addMemory(actor, { ...memory, spaceId: undefined }, at);
    stored.push({ content: memory.content, outcome });
  }
  const hits = await recall(actor, { query, limit, types: ["memory"] }, now);
  const { model, indexed } = await indexProgress(actor);
  const weights = memoryWeights();
  return {
    name,
    query,
    embedder: indexed ? model : null,
    formula: Object.entries(weights)
      .map(([term, weight]) => `${weight.toFixed(2)} × ${term}`)
      .join(" + "),
    weights,
    stored,
    matches: hits.map(({ kind, text, at, validTo, score, parts }) => ({ kind, text, at, validTo, score, parts })),
  };
}

/** A scenario's text may hold what a terminal would take for commands. */
const printable = (text: string): string => oneLine(text).replace(/\p{Cc}/gu, "");

export function formatReplay({ name, query, embedder, formula, weights, stored, matches }: Replay): string {
  const outcomes = [...Map.groupBy(stored, ({ outcome }) => outcome)].map(
    ([outcome, all]) => `${all.length} ${outcome}`,
  );
  const ranked = matches.flatMap(({ kind, text, validTo, score, parts }, index) => [
    `${index + 1}. [${kind}${validTo ? `, until ${isoIn(validTo).slice(0, 10)}` : ""}] ${printable(text)}`,
    `   ${score.toFixed(3)} = ${Object.entries(weights)
      .map(([term, weight]) => `${weight.toFixed(2)} × ${(parts[term] ?? 0).toFixed(3)} ${term}`)
      .join(" + ")}`,
  ]);
  return [
    ...(name ? [`Scenario  ${printable(name)}`] : []),
    `Stored    ${outcomes.join(", ")}`,
    `Embedder  ${embedder ?? "none, so only words are matched"}`,
    `Query     ${printable(query)}`,
    `Score     ${formula}`,
    "",
    ...(ranked.length ? ranked : ["No memory is above the relevance floor."]),
    "",
  ].join("\n");
}
