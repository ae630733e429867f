import type { CallToolResult, McpServer, StandardSchemaWithJSON, ToolAnnotations } from "@modelcontextprotocol/server";
import type { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { toErrorBody } from "@/lib/errors";

export interface McpTool {
  annotations: ToolAnnotations;
  register(server: McpServer, actor: Actor): void;
}

export const READS = { readOnlyHint: true };

interface Definition<Input extends z.ZodObject, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  annotations: ToolAnnotations;
  input: Input;
  output: Output;
  /** Whatever the output's schema does not name is left out. */
  run(actor: Actor, input: z.output<Input>): Promise<object>;
}

export function mcpTool<Input extends z.ZodObject, Output extends z.ZodObject>({
  name,
  input,
  output,
  run,
  ...about
}: Definition<Input, Output>): McpTool {
  const annotations = {
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: true,
    openWorldHint: false,
    ...about.annotations,
  };
  const schemas: Record<"inputSchema" | "outputSchema", StandardSchemaWithJSON> = {
    inputSchema: input,
    outputSchema: output,
  };
  return {
    annotations,
    register(server, actor) {
      server.registerTool(name, { ...about, ...schemas, annotations }, async (given): Promise<CallToolResult> => {
        try {
          const result = output.parse(JSON.parse(JSON.stringify(await run(actor, given as z.output<Input>))));
          return { structuredContent: result, content: [{ type: "text", text: JSON.stringify(result) }] };
        } catch (error) {
          return { isError: true, content: [{ type: "text", text: toErrorBody(error).message }] };
        }
      });
    },
  };
}
