import { createHash } from "node:crypto";
import type { Tool as Definition, JsonSchemaType } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { FootnoteError } from "@/lib/errors";
import { singleton } from "@/lib/singleton";
import { clip, oneLine, storable } from "@/lib/text";
import type { Tool } from "@/lib/tools/tool";
import { outcomeOf } from "./outcome";
import type { Server } from "./server";

export const SEARCH_TOOL = /^tavily[_-]search$/;
const DESCRIPTION_CHARACTERS = 1_000;

/** Providers take 64 letters, digits, dashes and underscores. Two names that differ must still differ afterwards. */
function safe(name: string, length: number, allowed: RegExp): string {
  if (name.length <= length && allowed.test(name)) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 6);
  return `${name.replace(/[^A-Za-z\d]+/g, "_").slice(0, length - 7)}-${hash}`.replace(/^[^A-Za-z]/, "x");
}

export const prefixOf = ({ name }: Server): string => `${safe(name, 24, /^[A-Za-z](?:_?[A-Za-z\d-])*$/)}__`;

/** A schema that cannot be compiled checks nothing here. Its server still does. */
function problemWith(input: unknown, { inputSchema }: Definition): string | undefined {
  try {
    return new AjvJsonSchemaValidator().getValidator(inputSchema as JsonSchemaType)(input).errorMessage;
  } catch {
    return undefined;
  }
}

/** Models often send null for a field that they mean to leave out. */
const withoutNulls = (input: unknown): unknown =>
  Object.fromEntries(Object.entries(Object(input)).filter(([, value]) => value !== null));

function asTool(server: Server, definition: Definition): Tool {
  const { name, title, description = "", inputSchema, annotations = {} } = definition;
  const { $schema: _, ...schema } = inputSchema;
  const prefix = prefixOf(server);
  return {
    name: prefix + safe(name, 64 - prefix.length, /^[\w-]+$/),
    title: clip(oneLine(storable(title ?? annotations.title ?? "")) || storable(name), 80),
    description: clip(storable(description).trim(), DESCRIPTION_CHARACTERS),
    schema: { properties: {}, ...schema },
    server: server.name,
    identity: server.identity,
    seconds: server.seconds,
    cue: server.cue,
    foreign: server.foreign,
    onlyReads: annotations.readOnlyHint === true && annotations.openWorldHint !== true,
    recordFor: annotations.destructiveHint ? server.recordFor : undefined,
    check(input) {
      if (!problemWith(input, definition)) return input;
      const problem = problemWith(withoutNulls(input), definition);
      if (problem) throw new FootnoteError("invalid_request", problem);
      return withoutNulls(input);
    },
    run: async (input, context) => outcomeOf(await server.call(definition, input as Record<string, unknown>, context)),
  };
}

/** The tools that a model may call. The web search is not among them: it goes through the graph. */
export function toolsOf(server: Server): Tool[] {
  const made = singleton("mcp tools", () => new WeakMap<Definition[], Tool[]>());
  const { definitions, searches } = server;
  const tools =
    made.get(definitions) ??
    [...new Map(definitions.map((each) => [each.name, each])).values()]
      .filter(({ name }) => !searches || !SEARCH_TOOL.test(name))
      .map((definition) => asTool(server, definition));
  made.set(definitions, tools);
  return tools;
}
