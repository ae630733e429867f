/** Exports have no published schema, so their fields are read one by one, and one of the wrong type counts as absent. */

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);
export const idOf = (value: unknown): string | undefined => (typeof value === "number" ? String(value) : textOf(value));
