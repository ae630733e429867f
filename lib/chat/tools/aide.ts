import type { z } from "zod";
import { parseInput } from "@/lib/input";
import type { ToolOffer } from "@/lib/models/tool-calling";
import { schemaOf } from "@/lib/tools/tool";

/** A tool of the turn's own, such as a search of memory. It reaches nothing outside, and shows only among the workings. */
export interface Aide extends ToolOffer {
  run(input: unknown): Promise<string>;
}

export function aide<Input extends z.ZodObject>(definition: {
  name: string;
  description: string;
  input: Input;
  run(input: z.output<Input>): Promise<string>;
}): Aide {
  const { name, description, input, run } = definition;
  return { name, description, schema: schemaOf(input), run: async (given) => run(parseInput(input, given)) };
}
