import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { logError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { checkAgain, findRenderer, latexWorks } from "./availability";
import { type Limits, RENDER_LIMITS } from "./limits";
import { type Job, render } from "./render";
import { inTurn } from "./turns";

export { RENDER_SECONDS } from "./limits";

const inputSchema = z.object({
  code: z.string().max(100_000).meta({ description: "The Python source", contentMediaType: "text/x-python" }),
  scene: z.string().max(200).nullish().describe("The class to render, if there are several"),
});

function description(): string {
  const text = latexWorks()
    ? "Use Text for words and MathTex for formulas."
    : "There is no LaTeX: use Text, never Tex, MathTex, DecimalNumber or axis numbers.";
  return `Renders a Manim Community scene as a video for the user. Write Python that begins "from manim import *" and defines one Scene subclass with construct(self). No network or files. ${text} Keep it under 30 seconds.`;
}

const failure = (text: string): CallToolResult => ({ isError: true, content: [{ type: "text", text }] });

async function renderAnimation(job: Job, limits: Limits, cancelled: AbortSignal): Promise<CallToolResult> {
  const renderer = await findRenderer();
  if ("problem" in renderer) return failure(renderer.problem);

  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), limits.seconds * 1000);
  const signal = AbortSignal.any([cancelled, deadline.signal]);
  const rendered = await inTurn(signal, () => render(renderer, job, limits, signal))
    .catch((error) => {
      logError("starting Manim", error);
      return { error: "Manim could not be started. The server's log has the details.", installInDoubt: true };
    })
    .finally(() => clearTimeout(timer));
  if (!rendered) return failure("Other scenes are being rendered. Try again in a moment.");
  if ("error" in rendered) {
    // Manim may have been removed or upgraded since it was checked.
    if (rendered.installInDoubt) checkAgain();
    return failure(rendered.error);
  }

  const { name, mimeType } = rendered;
  const data = rendered.bytes.toString("base64");
  return {
    content:
      mimeType === "video/mp4"
        ? [
            { type: "resource", resource: { uri: `manim:///${name}.mp4`, mimeType, blob: data } },
            { type: "text", text: `Rendered ${name} as a video.` },
          ]
        : [
            { type: "image", mimeType, data },
            { type: "text", text: `Rendered ${name} as a still picture, since nothing in it is animated.` },
          ],
  };
}

/** Does no I/O. The description offers LaTeX only once `manimAvailability` has seen it work. */
export function manimServer(limits: Partial<Limits> = {}): McpServer {
  const server = new McpServer({ name: "footnote-manim", title: "Manim", version: "1.0.0" });
  // Where the setting allows a scene out of the sandbox, nothing can be promised about what it does.
  const unconfined = settings().MANIM_WITHOUT_SANDBOX !== undefined;
  server.registerTool(
    "render_animation",
    {
      title: "Render an animation",
      description: description(),
      inputSchema,
      // Not read-only even in the sandbox: it runs code, and clients take that hint as leave not to ask.
      annotations: {
        readOnlyHint: false,
        destructiveHint: unconfined,
        idempotentHint: !unconfined,
        openWorldHint: unconfined,
      },
    },
    (job, context) => renderAnimation(job, { ...RENDER_LIMITS, ...limits }, context.mcpReq.signal),
  );
  return server;
}
