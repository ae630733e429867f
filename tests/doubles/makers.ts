import { json, loopback } from "./loopback";
import { KEY } from "./models";

const sse = (response) => {
  response.writeHead(200, { "content-type": "text/event-stream" });
  return (data) => response.write(`${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`);
};
const THOUGHT = "Let me think.";
export const SEAL = "sealed-reasoning";

/** OpenAI's and Azure's current models: tools go only through the Responses API. */
function openai({ path, headers, body }, response, next) {
  const fail = (status, message, code) =>
    json(response, status, { error: { message, type: "invalid_request_error", param: null, code } });
  if ((headers["api-key"] ?? headers.authorization?.slice(7)) !== KEY)
    return fail(401, "Incorrect API key", "invalid_api_key");
  if (path === "/v1/models") return json(response, 200, { data: [{ id: "gpt-5.6", owned_by: "system" }] });
  if (path.endsWith("/chat/completions"))
    return fail(
      400,
      "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. Please use /v1/responses instead.",
      null,
    );
  if (!/^(\/openai)?\/v1\/responses$/.test(path)) return fail(404, "Unknown route", null);
  const { text, call, cut } = next(body.stream);
  const head = { id: "resp_1", created_at: 1, model: body.model };
  const usage = { input_tokens: 20, output_tokens: 9, output_tokens_details: { reasoning_tokens: 4 } };
  const message = {
    type: "message",
    id: "msg_1",
    role: "assistant",
    content: [{ type: "output_text", text, annotations: [] }],
  };
  if (!body.stream) return json(response, 200, { ...head, output: [message], usage });
  const send = sse(response);
  const item = (output_index, item, between = () => {}) => {
    send({ type: "response.output_item.added", output_index, item });
    between();
    send({ type: "response.output_item.done", output_index, item: { ...item, status: "completed" } });
  };
  send({ type: "response.created", response: head });
  item(0, {
    type: "reasoning",
    id: "rs_1",
    summary: [],
    encrypted_content: body.include?.includes("reasoning.encrypted_content") ? SEAL : null,
  });
  if (call)
    item(1, {
      type: "function_call",
      id: "fc_1",
      call_id: "call_1",
      name: call[0],
      arguments: JSON.stringify(call[1]),
    });
  else
    item(1, message, () =>
      send({ type: "response.output_text.delta", item_id: "msg_1", output_index: 1, delta: text }),
    );
  if (!cut) send({ type: "response.completed", response: { ...head, usage } });
  response.end();
}

function anthropic({ path, headers, body }, response, next) {
  const fail = (status, type, message) => json(response, status, { type: "error", error: { type, message } });
  if (headers["x-api-key"] !== KEY) return fail(401, "authentication_error", "invalid x-api-key");
  if (!headers["anthropic-version"]) return fail(400, "invalid_request_error", "anthropic-version: header is required");
  if (path === "/v1/models")
    return json(response, 200, { data: [{ id: "claude-sonnet-4-5-20250929", type: "model" }] });
  if (path !== "/v1/messages") return fail(404, "not_found_error", "Not found");
  const { text, call, cut } = next(body.stream);
  const usage = { input_tokens: 20, output_tokens: 9 };
  const message = { id: "msg_1", type: "message", role: "assistant", model: body.model, usage };
  if (!body.stream)
    return json(response, 200, { ...message, content: [{ type: "text", text }], stop_reason: "end_turn" });
  const send = sse(response);
  const block = (index, content_block, ...deltas) => {
    send({ type: "content_block_start", index, content_block });
    for (const delta of deltas) send({ type: "content_block_delta", index, delta });
    send({ type: "content_block_stop", index });
  };
  send({ type: "message_start", message: { ...message, content: [] } });
  block(
    0,
    { type: "thinking", thinking: "" },
    { type: "thinking_delta", thinking: THOUGHT },
    { type: "signature_delta", signature: SEAL },
  );
  if (call)
    block(
      1,
      { type: "tool_use", id: "toolu_1", name: call[0], input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call[1]) },
    );
  else block(1, { type: "text", text: "" }, { type: "text_delta", text });
  if (!cut) {
    send({ type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage });
    send({ type: "message_stop" });
  }
  response.end();
}

function gemini({ path, headers }, response, next) {
  if (headers["x-goog-api-key"] !== KEY) {
    const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: "API_KEY_INVALID" }];
    return json(response, 400, {
      error: {
        code: 400,
        message: "API key not valid. Please pass a valid API key.",
        status: "INVALID_ARGUMENT",
        details,
      },
    });
  }
  if (path === "/v1beta/models") {
    const chat = {
      inputTokenLimit: 1_048_576,
      outputTokenLimit: 65_536,
      supportedGenerationMethods: ["generateContent"],
      thinking: true,
    };
    return json(response, 200, {
      models: [
        { name: "models/gemini-3-flash", ...chat },
        { name: "models/vectors", supportedGenerationMethods: ["embedContent"] },
      ],
    });
  }
  const streams = path.endsWith(":streamGenerateContent");
  const { text, call, cut, status, body } = next(streams);
  if (status) return json(response, status, body);
  const parts = [call ? { functionCall: { name: call[0], args: call[1] }, thoughtSignature: SEAL } : { text }];
  const reply = {
    candidates: [{ content: { role: "model", parts }, finishReason: cut ? undefined : "STOP" }],
    usageMetadata: { promptTokenCount: 20, candidatesTokenCount: 5, thoughtsTokenCount: 4 },
  };
  if (!streams) return json(response, 200, reply);
  sse(response)(reply);
  response.end();
}

/** A maker's own API. Entries pushed to `script` change the next streamed answers: `{text, cut}` or `{call: [tool, input]}`. */
export async function makerDouble(maker) {
  const script = [];
  const server = await loopback((request, response) => {
    const next = (streams) => {
      request.streams = streams;
      return streams ? (script.shift() ?? { text: "Here is the answer." }) : { text: '{"title": "A written title"}' };
    };
    return { openai, azure: openai, anthropic, gemini }[maker](request, response, next);
  });
  const settings = {
    openai: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${server.url}/v1` },
    azure: { AZURE_OPENAI_API_KEY: KEY, AZURE_OPENAI_ENDPOINT: server.url, CHAT_MODEL: "gpt-5.6" },
    anthropic: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: server.url, CHAT_MODEL: "claude-sonnet-4-5" },
    gemini: { GEMINI_API_KEY: KEY, GEMINI_BASE_URL: server.url },
  }[maker];
  const answers = () => server.requests.filter(({ streams }) => streams);
  return { ...server, script, answers, settings: { ...settings, MODEL_PROVIDER: maker } };
}
