import type { z } from "zod";
import { parseInput } from "@/lib/input";
import type { ToolOffer } from "@/lib/models/tool-calling";
import { schemaOf, type Tool } from "@/lib/tools/tool";
import type { Source } from "@/lib/turn/evidence/sources";
import type { Exchange } from "./exchanges";

/** What an answer has been given, and has done with its own tools, when it makes a call. */
export interface CallContext {
  sources: Source[];
  exchanges: Exchange[];
}

export interface InternalResult {
  /** Footnote's own words, with anyone else's delimited. */
  text?: string;
  /** They are added to the answer's numbered sources, and shown after the text. */
  sources?: Source[];
  /** The most characters of each that are shown. */
  excerpt?: number;
  /** They are offered from now on. */
  tools?: Tool[];
}

/** A tool of the turn's own, such as a search of the documents. It reaches nothing outside, and needs no approval. */
export interface InternalTool extends ToolOffer {
  run(input: unknown, context: CallContext): Promise<InternalResult>;
}

export function internalTool<Input extends z.ZodObject>(definition: {
  name: string;
  description: string;
  input: Input;
  run(input: z.output<Input>, context: CallContext): Promise<InternalResult>;
}): InternalTool {
  const { name, description, input, run } = definition;
  return {
    name,
    description,
    schema: schemaOf(input),
    run: async (given, context) => run(parseInput(input, given), context),
  };
}
