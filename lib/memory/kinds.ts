import { z } from "zod";
import { textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { clip, storable } from "@/lib/text";

export const KINDS = ["semantic", "episodic", "procedural", "preference", "general"] as const;
export type Kind = (typeof KINDS)[number];
export type Status = "current" | "superseded" | "review";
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
  general: z.object({ transcript: text }),
};

function isStorable(value: unknown): boolean {
  if (typeof value === "string") return storable(value) === value;
  return typeof value !== "object" || value === null || Object.entries(value).flat().every(isStorable);
}

export const memoryFields = z.object({
  kind: z.enum(KINDS),
  content: textSchema(LIMITS.memoryCharacters),
  importance: z.number().min(0).max(1),
  pinned: z.boolean(),
  metadata: z
    .record(z.string(), z.unknown())
    .refine((value) => JSON.stringify(value).length <= 4_000, {
      message: "can have at most 4,000 characters",
      abort: true,
    })
    .refine(isStorable, "cannot contain NUL or half of a surrogate pair"),
});

/** The picture or the recording that a memory holds. Its text is the memory's `transcript`. */
export interface Media {
  documentId: string;
  name: string;
  format: string;
}

/** A request to change memory. Only the keeper acts on one. */
export interface Proposal {
  kind: Kind;
  content: string;
  fields?: Partial<Fields>;
  importance?: number;
  metadata?: Record<string, unknown>;
  spaceId?: string;
  /** The picture or the recording that it holds, from the same space. */
  documentId?: string;
  /** Explicit proposals apply at once. Automatic ones must quote their source, or they wait for review. */
  origin: "explicit" | "automatic";
  quote?: string;
  /** The rules cut it from the message itself, so it needs no check for invented words. */
  byRule?: boolean;
  /** The entailment model is sure that the message says it, if in other words. */
  entailed?: boolean;
  /** Its wording may or may not mean a change. It is of use only as a question about the value that stands. */
  unsure?: boolean;
  /** It would reach other people, which only its author may decide. */
  forOthers?: boolean;
  /** The model that made it could also read documents, web results or earlier answers. */
  exposed?: boolean;
  /** The content before "yesterday" and its like were turned into dates. */
  asWorded?: string;
  /** A memory that a model, or the person's "I meant…", says that it takes the place of. */
  replaces?: string;
  /** Memories that a chat model has found to be still true, which no rule may then replace. */
  holds?: string[];
  /** A chat model will judge what it replaces, so until then it is kept only if it replaces nothing. */
  onlyAdds?: boolean;
  /** Its message opens as a correction: of this message, where one came before it. */
  corrects?: { messageId?: string };
  /** The value that it says was wrong: the "Rex" of "Max, not Rex". */
  instead?: string;
  /** The person's words just before, from which a correction takes all but the new value. */
  context?: string;
  pinned?: boolean;
  /** When it was said, if that was not now and not in a message. */
  at?: Date;
  source?: { id: string; text: string; createdAt: Date; utcOffset?: number | null };
}

/** What a memory is found by: its content, and whatever its fields add. */
export function searchableText({ content, fields = {} }: Pick<Proposal, "content" | "fields">): string {
  const { subject, predicate, object, ...others } = fields;
  const extra = Object.values(others)
    .flatMap((value) => value ?? [])
    .filter((value) => !content.includes(value));
  const unsaid = typeof object === "string" && !content.toLowerCase().includes(object.toLowerCase());
  return clip([content, ...(unsaid ? [[subject, predicate, object].join(" ")] : []), ...extra].join("\n"), 4_000);
}
