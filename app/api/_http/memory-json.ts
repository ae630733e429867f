import type { Memory } from "@/lib/memory/memories";

/** A memory is read as it is written: with its kind's fields beside the others. */
export function memoryJson({ fields, ...memory }: Memory): object {
  return { ...fields, ...memory, fields };
}
