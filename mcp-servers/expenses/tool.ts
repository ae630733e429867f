import type { CallToolResult, McpServer, StandardSchemaWithJSON, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import { readTimeZone } from "@/lib/access/time-zone";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { toErrorBody } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import type { Field } from "./fields";

type Fields = Record<string, Field>;
export type Input<Given extends Fields> = { [Name in keyof Given]: z.output<Given[Name]["schema"]> };

interface Definition<Given extends Fields, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  annotations: ToolAnnotations;
  fields: Given;
  output: Output;
  /** Runs in one transaction, as the actor. `attach` adds to the result's content. */
  run(tx: Transaction, input: Input<Given>, attach: (block: Block) => void): Promise<z.output<Output>>;
}

type Block = CallToolResult["content"][number];

/** Puts a tool on a server. */
export type Tool = (server: McpServer, findActor: () => Promise<Actor>) => void;

/** Only describes the arguments. They are checked in the call, so that every refusal is worded in the same way. */
function listing(fields: Fields): StandardSchemaWithJSON {
  const entries = Object.entries(fields);
  const properties = entries.map(([name, { shown }]) => {
    const options = shown.enum && shown.type.includes("null") ? [...shown.enum, null] : shown.enum;
    return [
      name,
      { ...shown, type: shown.type.length > 1 ? shown.type : shown.type[0], ...(options && { enum: options }) },
    ];
  });
  const required = entries.filter(([, { shown }]) => !shown.type.includes("null")).map(([name]) => name);
  const json = () => ({
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length && { required }),
  });
  return {
    "~standard": {
      version: 1,
      vendor: "footnote",
      validate: (value) => ({ value }),
      jsonSchema: { input: json, output: json },
    },
  };
}

/** An unknown argument is refused: ignoring a misnamed filter would give a wrong total that looks right. */
function parser(fields: Fields, timeZone: string | undefined): z.ZodType {
  const schemas = Object.entries(fields).map(([name, { schema, schemaIn }]) => [name, schemaIn?.(timeZone) ?? schema]);
  return z.strictObject(Object.fromEntries(schemas), {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `Unknown argument ${issue.keys.join(", ")}. Use only ${Object.keys(fields).join(", ")}.`
        : undefined,
  });
}

export function defineTool<Given extends Fields, Output extends z.ZodObject>(
  definition: Definition<Given, Output>,
): Tool {
  const { name, title, description, fields, run } = definition;
  const annotations = { ...definition.annotations, openWorldHint: false };
  const outputSchema: StandardSchemaWithJSON = definition.output;
  const config = { title, description, annotations, inputSchema: listing(fields), outputSchema };

  return (server, findActor) =>
    server.registerTool(name, config, async (given): Promise<CallToolResult> => {
      try {
        const attached: Block[] = [];
        const result = await asActor(await findActor(), async (tx) => {
          const input = parseInput(parser(fields, await readTimeZone(tx)), given) as Input<Given>;
          return run(tx, input, (block) => attached.push(block));
        });
        return { structuredContent: result, content: [{ type: "text", text: JSON.stringify(result) }, ...attached] };
      } catch (error) {
        return { isError: true, content: [{ type: "text", text: toErrorBody(error).message }] };
      }
    });
}
