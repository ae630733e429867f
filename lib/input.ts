import { z } from "zod";
import { FootnoteError, notFound } from "./errors";
import { storable } from "./text";

/** Text from outside: made storable, trimmed, and held to a length. */
export function textSchema(max: number, min = 1): z.ZodString {
  return z
    .string({ error: (issue) => (issue.input === undefined ? "is required" : "must be text") })
    .overwrite((text) => storable(text).trim())
    .min(min, "cannot be empty")
    .max(max, `can have at most ${max.toLocaleString("en")} characters`);
}

/** Parses a request's input, or throws an error that names the field at fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message));
  throw new FootnoteError("invalid_request", problems.join("; "));
}

export const emailSchema: z.ZodType<string, string> = textSchema(254)
  .toLowerCase()
  .pipe(z.email({ pattern: z.regexes.unicodeEmail, error: "must be an email address" }));

export function isId(value: unknown): value is string {
  return z.guid().safeParse(value).success;
}

/** A malformed id names nothing, so it is reported just as a missing one is. */
export function parseId(value: unknown, thing: string): string {
  if (!isId(value)) throw notFound(thing);
  return value.toLowerCase();
}

/** Chosen by a sender, so that a request that is sent again does nothing twice. */
export const idempotencyKeySchema = textSchema(200).optional();
