import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { parseInput } from "@/lib/input";
import type { ToolOffer } from "@/lib/models/tool-calling";
import type { NewFile, Part } from "./parts";

export interface Context {
  actor: Actor;
  /** Aborts when the person stops the answer, or the tool's time is up. */
  signal: AbortSignal;
}

export interface Outcome {
  /** `unknown` is a call that was sent and never answered, and so may have taken effect. */
  status: "done" | "failed" | "unknown";
  /** What the model is told. */
  text: string;
  /** What the person is shown. */
  parts?: (Part | NewFile)[];
}

/** A tool of any origin, as the registry hands it to chat. */
export interface Tool extends ToolOffer {
  title: string;
  /** The name of its MCP server. A built-in tool has none. */
  server?: string;
  /** Changes when its name comes to mean another program or address, which ends permissions given for the old one. */
  identity: string;
  seconds: number;
  /** Matches a message that plainly asks for it. */
  cue?: RegExp;
  /** It runs without approval. */
  free?: boolean;
  /** It changes nothing, so a call that was cut off has simply failed. Never taken from a server's hints. */
  readOnly?: boolean;
  /** Its results can hold other people's words. */
  foreign?: boolean;
  /** Its server says that it changes nothing and reaches nothing outside. That waives no approval. */
  onlyReads?: boolean;
  /** The input as it will be sent. Throws an error that tells the model what is wrong with it. */
  check(input: unknown): unknown;
  run(input: unknown, context: Context): Promise<Outcome>;
  /** The record that a call would change or delete, for the person who is asked to approve it. */
  recordFor?(input: unknown, actor: Actor): Promise<Record<string, string> | undefined>;
}

export interface BuiltIn extends Tool {
  /** What must be set up before it can be used, if anything. */
  lacks?(): string | undefined;
}

interface Definition<Input extends z.ZodObject, Output>
  extends Pick<BuiltIn, "name" | "title" | "description" | "cue" | "free" | "readOnly" | "foreign" | "lacks"> {
  input: Input;
  /** 20 by default. */
  seconds?: number;
  /** The model gets the result as JSON. The message of a `FootnoteError` goes to both the model and the person. */
  run(input: z.output<Input>, context: Context): Promise<Output>;
  show(output: Output): (Part | NewFile)[];
}

export function schemaOf(input: z.ZodType): ToolOffer["schema"] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: "input" });
  return schema;
}

export function defineTool<Input extends z.ZodObject, Output>({
  input,
  run,
  show,
  seconds = 20,
  ...about
}: Definition<Input, Output>): BuiltIn {
  return {
    ...about,
    seconds,
    identity: "built-in",
    schema: schemaOf(input),
    check: (given) => parseInput(input, given),
    async run(given, context) {
      const output = await run(given as z.output<Input>, context);
      return { status: "done", text: JSON.stringify(output), parts: show(output) };
    },
  };
}
