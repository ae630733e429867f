import { z } from "zod";

/** A route as the OpenAPI document describes it. `query` and `body` are the schemas that parse its requests. */
export interface Operation {
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** The fields of a multipart upload, beside `file`. */
  upload?: string[];
  /** The media type of a body that is not JSON. */
  accepts?: string;
  reply?: z.ZodType;
  /** What it sends in place of JSON, or beside it. */
  media?: string[];
  /** It needs no identity. */
  open?: boolean;
}

/** By method and path under /api, such as "GET /v1/threads/{id}". */
export type Operations = Record<string, Operation>;

type AsJson<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: AsJson<Value[Key]> }
    : Value;

/** Fails the type check unless every value of the library's type, sent as JSON, fits the schema. */
export const describing =
  <Value>() =>
  <Schema extends z.ZodType>(schema: Schema & ([AsJson<Value>] extends [z.output<Schema>] ? unknown : never)): Schema =>
    schema;

export const [text, flag, whole, number, id, time] = [
  z.string(),
  z.boolean(),
  z.int(),
  z.number(),
  z.guid(),
  z.iso.datetime({ offset: true }),
] as const;
export const ok = z.object({ ok: z.literal(true) });
export const inSpace = z.object({ spaceId: text.optional() });
export const listOf = (name: string, item: z.ZodType): z.ZodObject => z.object({ [name]: z.array(item) });
export const pageOf = (name: string, item: z.ZodType): z.ZodObject =>
  listOf(name, item).extend({ nextOffset: whole.nullable() });
