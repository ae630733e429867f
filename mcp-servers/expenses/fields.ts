import { z } from "zod";
import { textSchema } from "@/lib/input";
import { oneLine } from "@/lib/text";
import { parseDay, today } from "./days";
import { isCurrency } from "./money";

const LARGEST_INTEGER = 2 ** 31 - 1;

/** An argument: how it is described to a model, and how it is read. Zod's own descriptions are several times as long. */
export interface Field<Schema extends z.ZodType = z.ZodType> {
  shown: { type: string[]; enum?: string[]; description?: string };
  schema: Schema;
  /** Takes the place of `schema`, for an argument that depends on what day it is for the person. */
  schemaIn?(timeZone: string | undefined): Schema;
}

export function described<Schema extends z.ZodType>(field: Field<Schema>, description: string): Field<Schema> {
  return { ...field, shown: { ...field.shown, description } };
}

/** Models fill in what they mean to leave out, with null or with blank text. */
export function optional<Schema extends z.ZodType>(
  { shown, schema, schemaIn }: Field<Schema>,
  { keepBlank = false } = {},
): Field<z.ZodType<z.output<Schema> | undefined>> {
  const omitted = (value: unknown): boolean =>
    value === null || (!keepBlank && typeof value === "string" && !value.trim());
  const orNothing = (given: Schema): z.ZodType<z.output<Schema> | undefined> =>
    z.preprocess((value) => (omitted(value) ? undefined : value), given.optional()).optional();
  return {
    shown: { ...shown, type: [...shown.type, "null"] },
    schema: orNothing(schema),
    schemaIn: schemaIn && ((timeZone) => orNothing(schemaIn(timeZone))),
  };
}

function text<Schema extends z.ZodType>(schema: Schema): Field<Schema> {
  return { shown: { type: ["string"] }, schema };
}

export function wholeNumber(least: number): Field<z.ZodType<number>> {
  const error = `must be a whole number, ${least} or more`;
  return {
    shown: { type: ["integer"] },
    schema: z.preprocess(
      (value) => (typeof value === "string" && /^#?\d+$/.test(value) ? Number(value.replace("#", "")) : value),
      z.int(error).min(least, error).max(LARGEST_INTEGER, "is too large"),
    ),
  };
}

export function oneOf<const Options extends readonly string[]>(options: Options): Field<z.ZodType<Options[number]>> {
  const error = `must be one of ${options.join(", ")}`;
  return {
    shown: { type: ["string"], enum: [...options] },
    schema: z.preprocess((value) => (typeof value === "string" ? value.toLowerCase() : value), z.enum(options, error)),
  };
}

export const flag: Field<z.ZodType<boolean>> = {
  shown: { type: ["boolean"] },
  schema: z.union([z.boolean(), z.stringbool()], "must be true or false"),
};

export const id = wholeNumber(1);

/** Left as it was written, because what it may look like depends on the currency. */
export const amount: Field<z.ZodType<string>> = {
  shown: { type: ["number", "string"] },
  schema: z.preprocess((value) => (typeof value === "number" ? String(value) : value), textSchema(40)),
};

export const currency = text(
  textSchema(40).toUpperCase().refine(isCurrency, "must be an ISO 4217 code, such as EUR, GBP or USD"),
);

const dayIn = (timeZone: string | undefined): z.ZodType<string> =>
  textSchema(40).transform((written, context) => {
    const parsed = parseDay(written, timeZone);
    if (!parsed) context.addIssue(`must be a real day from 1900 to 2999, as YYYY-MM-DD (today is ${today(timeZone)})`);
    return parsed ?? z.NEVER;
  });

export const day: Field<z.ZodType<string>> = { ...text(dayIn(undefined)), schemaIn: dayIn };

export const category = text(textSchema(60).normalize().overwrite(oneLine));
export const description = text(textSchema(500, 0).normalize());
