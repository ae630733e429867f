import { createOpenAICompatible, type OpenAICompatibleProviderSettings } from "@ai-sdk/openai-compatible";
import type { LanguageModelV4 } from "@ai-sdk/provider";
import { mapLines, patientFetch } from "./http";
import type { Workaround } from "./workarounds";

const STOP = `data: ${JSON.stringify({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] })}\n\n`;

/** Some servers end a whole reply with [DONE] alone, which the SDK drops. It is given the reason that was left out. */
export const chatCompletionsFetch: typeof fetch = async (url, init) => {
  let finished = false;
  return mapLines(await patientFetch(url, init), (line) => {
    finished ||= /"finish_reason":\s*"[^"]|^data: ?\{\s*"error"/.test(line);
    return !finished && /^data: ?\[DONE\]/.test(line) ? STOP + line : line;
  });
};

type Body = Record<string, unknown>;

function adapted({ max_tokens, ...body }: Body, workarounds: ReadonlySet<Workaround>): Body {
  const messages = (body.messages as Body[]).map((message) => {
    if (workarounds.has("noReasoning")) return { ...message, reasoning_content: undefined };
    return workarounds.has("emptyReasoning") && message.role === "assistant"
      ? { reasoning_content: "", ...message }
      : message;
  });
  return {
    ...body,
    messages,
    [workarounds.has("newCapName") ? "max_completion_tokens" : "max_tokens"]: max_tokens,
    ...(workarounds.has("noEffort") && body.tools ? { reasoning_effort: "none" } : {}),
  };
}

export function chatCompletionsModel(
  connection: OpenAICompatibleProviderSettings,
  id: string,
  workarounds: ReadonlySet<Workaround>,
): LanguageModelV4 {
  return createOpenAICompatible({
    ...connection,
    fetch: chatCompletionsFetch,
    includeUsage: !workarounds.has("noUsage"),
    supportsStructuredOutputs: true,
    transformRequestBody: (body) => adapted(body, workarounds),
  }).chatModel(id);
}
