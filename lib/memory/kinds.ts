import { z } from "zod";
import { textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { storable } from "@/lib/text";

export const KINDS = ["semantic", "episodic", "procedural", "preference", "general"] as const;
export type Kind = (typeof KINDS)[number];
export type Fields = Record<string, string | string[]>;

const text = textSchema(LIMITS.memoryCharacters).optional();
const list = z.array(textSchema(LIMITS.memoryCharacters)).max(100);

/** What each kind may hold besides its content. */
export const KIND_FIELDS: Record<Kind, z.ZodType<Partial<Fields>>> = {
  semantic: z.object({ subject: text, predicate: text, object: text, context: text }),
  episodic: z.object({ observation: text, thoughts: text, action: text, result: text }),
  procedural: z.object({
    task: text,
    steps: list.optional(),
    conditions: z.union([text, list]).optional(),
    outcome: text,
  }),
  preference: z.object({}),
  general: z.object({}),
};

function isStorable(value: unknown): boolean {
  if (typeof value === "string") return storable(value) === value;
  return typeof value !== "object" || value === null || Object.entries(value).flat().every(isStorable);
}

export const memoryFields = z.object({
  kind: z.enum(KINDS),
  content: textSchema(LIMITS.memoryCharacters),
  importance: z.number().min(0).max(1),
  metadata: z
    .record(z.string(), z.unknown())
    .refine((value) => JSON.stringify(value).length <= 4_000, {
      message: "can have at most 4,000 characters",
      abort: true,
    })
    .refine(isStorable, "cannot contain NUL or half of a surrogate pair"),
});

/** A request to change memory. Only the keeper acts on one. */
export interface Proposal {
  kind: Kind;
  content: string;
  fields?: Partial<Fields>;
  importance?: number;
  metadata?: Record<string, unknown>;
  spaceId?: string;
  /** Explicit proposals apply at once. Automatic ones must quote their source, or they wait for review. */
  origin: "explicit" | "automatic";
  quote?: string;
  source?: { id: string; text: string; createdAt: Date };
}
