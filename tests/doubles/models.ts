import { setTimeout as sleep } from "node:timers/promises";
import { json, loopback } from "./loopback";

export const KEY = "test-key-0123456789";
const MODELS = {
  groq: ["openai/gpt-oss-120b", "openai/gpt-oss-20b"],
  openai: ["local-chat"],
  azure: ["my-deployment"],
  ollama: ["tiny:latest"],
};
const PURPOSES = {
  gate: /^Decide how/,
  title: /^Write a title/,
  summary: /^Update the running summary/,
  extract: /^List the lasting facts/,
  review: /^Keep a note/,
  compare: /^A person said one thing/,
  resolve: /^The <sentence> was taken/,
  attribute: /^A chat <message> may hold/,
  grade: /^Grade how well/,
  check: /^Judge whether/,
  notes: /^Take notes/,
  query: /^Write one SQLite query/,
};

/** What each kind of OpenAI-compatible server adds to its list of models, and its own routes. */
const FLAVOURS = {
  "llama.cpp": ({ window, slots, templateWritesCalls }) => ({
    listed: { owned_by: "llamacpp", meta: { n_ctx: window, n_ctx_train: 1_000_000 } },
    routes: {
      "/props": {
        default_generation_settings: { n_ctx: window },
        total_slots: slots,
        modalities: { vision: false },
        chat_template_caps: { supports_tools: true, supports_tool_calls: templateWritesCalls },
      },
    },
  }),
  lmstudio: ({ window, id }) => ({
    listed: { owned_by: "organization_owner" },
    routes: {
      "/api/v1/models": {
        models: [
          { key: id, max_context_length: 1_000_000, loaded_instances: [{ id, config: { context_length: window } }] },
        ],
      },
    },
  }),
  vllm: ({ window }) => ({ listed: { owned_by: "vllm", max_model_len: window } }),
  openrouter: ({ window }) => ({
    listed: { context_length: window, top_provider: { max_completion_tokens: 4_000 }, supported_parameters: ["tools"] },
    routes: { "/v1/key": { data: { label: "test" } } },
  }),
};

export const promptOf = (request) => request.body.messages.map(({ content }) => content).join("\n");
const tokensIn = (text) => Math.ceil(text.length / 4);
const purposeOf = ({ body }) =>
  Object.keys(PURPOSES).find((name) => PURPOSES[name].test(body.messages[0].content)) ?? "answer";

function bagOfWords(text) {
  const vector = Array(64).fill(0.01);
  for (const word of text.toLowerCase().match(/\w{4,}/g) ?? [])
    vector[[...word].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 64, 7)]++;
  return vector;
}

async function streamSse(
  provider,
  request,
  response,
  words,
  { cut, delay, calls, reasoning, finish = calls ? "tool_calls" : "stop" },
  usage,
) {
  const send = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  const chunk = (delta, finish_reason = null, extra = {}) =>
    send({
      id: "c1",
      object: "chat.completion.chunk",
      created: 1,
      model: request.body.model,
      choices: [{ index: 0, delta, finish_reason }],
      ...extra,
    });
  if (provider === "azure") send({ id: "", object: "", created: 0, model: "", choices: [], prompt_filter_results: [] });
  chunk({ role: "assistant", content: provider === "openai" ? null : "" });
  if (provider === "groq") chunk({ reasoning: "Private reasoning.", channel: "analysis" });
  if (reasoning) chunk({ reasoning_content: reasoning });
  while (cut === "never" && !request.hungUp) {
    chunk({ content: "and so on ".repeat(500) });
    await sleep(1);
  }
  for (const content of words) {
    if (request.hungUp) return;
    chunk({ content });
    if (delay) await sleep(delay);
  }
  if (cut === "stall") return;
  if (cut === "drop") return sleep(200).then(() => response.destroy());
  if (cut?.raw) return response.end(cut.raw);
  for (const [index, [name, input, extra]] of (calls ?? []).entries()) {
    const id = `call_${request.body.messages.length}_${index}`;
    const written = typeof input === "string" ? input : JSON.stringify(input);
    chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: written }, ...extra }] });
  }
  if (cut?.error) return response.end(`event: error\ndata: ${JSON.stringify(cut)}\n\n`);
  if (cut === "error")
    return response.end(
      `event: error\ndata: ${JSON.stringify({ error: { message: "Worker crashed", type: "server_error" } })}\n\n`,
    );
  if (cut) return response.end();
  chunk({}, finish, provider === "groq" ? { x_groq: { id: "req_1", usage } } : {});
  if (request.body.stream_options?.include_usage)
    send({ id: "c1", object: "chat.completion.chunk", created: 1, choices: [], usage });
  response.end("data: [DONE]\n\n");
}

async function streamNdjson(request, response, words, { cut, delay, calls, reasoning, finish = "stop" }, usage) {
  const line = (content, rest, more) =>
    `${JSON.stringify({ model: request.body.model, created_at: new Date().toISOString(), message: { role: "assistant", content, ...more }, ...rest })}\n`;
  const last = {
    done: true,
    done_reason: finish,
    prompt_eval_count: usage.prompt_tokens,
    eval_count: usage.completion_tokens,
    total_duration: 1e6,
  };
  if (request.body.stream === false) return response.end(line(words.join(""), last));
  // With `think: false`, a model that always thinks does so in its text, and the template has written the opening tag.
  if (reasoning)
    response.write(
      request.body.think
        ? line("", { done: false }, { thinking: reasoning })
        : line(`${reasoning}\n</think>\n\n`, { done: false }),
    );
  for (const content of words) {
    if (request.hungUp) return;
    response.write(line(content, { done: false }));
    if (delay) await sleep(delay);
  }
  const tool_calls = calls?.map(([name, input], index) => ({ function: { index, name, arguments: input } }));
  if (calls) response.write(line("", { done: false }, { tool_calls }));
  response.end(cut === "error" ? '{"error":"runner crashed"}\n' : cut ? "" : line("", last));
}

/**
 * A model server in one provider's wire format. `replies` holds the text for each purpose, or a function of the
 * request. Entries pushed to `script` change the next answers: `{status, body, headers}`, `{text, cut, delay, finish}`,
 * `{call: [tool, input]}` or `{calls: [[tool, input], …]}`. `models` is what it offers. `refuse` may turn any request for
 * a reply down, with `{status, body}`. An OpenAI-compatible one can be `like` one of FLAVOURS.
 */
export async function modelDouble(
  provider,
  {
    window = 131_072,
    tokensPerMinute = 0,
    minuteMs = 60_000,
    like,
    slots = 1,
    templateWritesCalls = true,
    capabilities = ["completion", "tools"],
  } = {},
) {
  const defaults = () => ({
    answer: (request) => `Here is the answer${promptOf(request).includes('<source n="1"') ? " [1]" : ""}.`,
    gate: { route: "direct", confidence: 0.95, query: "" },
    check: "no opinion",
    title: { title: "A written title" },
    summary: { summary: "A written summary." },
    extract: { wants: "", facts: [], about: "life" },
    review: "",
    compare: "",
    resolve: "",
    attribute: "",
    grade: "",
    query: { sql: "" },
  });
  const double = { script: [], replies: defaults(), models: MODELS[provider], refusals: 0 };
  const buckets = new Map();
  const fail = (response, status, message, code, headers) =>
    json(
      response,
      status,
      provider === "ollama" ? { error: message } : { error: { message, type: "invalid_request_error", code } },
      headers,
    );

  /** Groq's rule: the prompt and the requested output count together, against a bucket for each model that refills evenly. */
  function overLimit({ body }, response, prompt) {
    const asked = prompt + (body.max_completion_tokens ?? body.max_tokens ?? 8_192);
    const bucket = buckets.get(body.model) ?? { left: tokensPerMinute, at: Date.now() };
    const left = Math.min(tokensPerMinute, bucket.left + ((Date.now() - bucket.at) * tokensPerMinute) / minuteMs);
    response.setHeader("x-ratelimit-limit-tokens", tokensPerMinute);
    if (asked <= left) return void buckets.set(body.model, { left: left - asked, at: Date.now() });
    double.refusals++;
    const wait = Math.ceil((((asked - left) / tokensPerMinute) * minuteMs) / 1000);
    if (asked > tokensPerMinute)
      fail(response, 413, `Request too large: Limit ${tokensPerMinute}, Requested ${asked}`, "rate_limit_exceeded");
    else
      fail(response, 429, "Rate limit reached on tokens per minute (TPM)", "rate_limit_exceeded", {
        "retry-after": wait,
      });
    return true;
  }

  async function chat(request, response) {
    const { body } = request;
    request.purpose = purposeOf(request);
    const refusal = double.refuse?.(request);
    if (refusal) return json(response, refusal.status ?? 400, refusal.body);
    const step = (request.purpose === "answer" && double.script.shift()) || {};
    if (step.call) step.calls = [step.call];
    if (step.status) return json(response, step.status, step.body, step.headers);
    const calls = body.messages.flatMap(({ tool_calls }) => tool_calls ?? []);
    const prompt = tokensIn(promptOf(request) + JSON.stringify([body.tools ?? [], calls]).slice(7));
    if (provider === "ollama") {
      if (body.think && !capabilities.includes("thinking"))
        return fail(response, 400, `"${body.model}" does not support thinking`);
      if (body.tools?.length && !capabilities.includes("tools"))
        return fail(response, 400, `${body.model} does not support tools`);
      if (body.truncate === false && prompt > (body.options?.num_ctx ?? 4096))
        return fail(response, 400, "the input length exceeds the context length");
    }
    if (like === "llama.cpp" && prompt > window) {
      const message = `request (${prompt} tokens) exceeds the available context size (${window} tokens), try increasing it`;
      return json(response, 400, {
        error: { code: 400, message, type: "exceed_context_size_error", n_prompt_tokens: prompt, n_ctx: window },
      });
    }
    if (step.readMs) await sleep(step.readMs);
    if (tokensPerMinute && overLimit(request, response, prompt)) return;

    const reply = step.text ?? (step.calls ? "" : double.replies[request.purpose]);
    const value = typeof reply === "function" ? await reply(request) : reply;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const usage = { prompt_tokens: prompt, completion_tokens: tokensIn(text), total_tokens: prompt + tokensIn(text) };
    const words = text.match(/[\s\S]{1,5}/gu) ?? [];
    if (provider === "ollama")
      return streamNdjson(
        request,
        response.writeHead(200, { "content-type": "application/x-ndjson" }),
        words,
        step,
        usage,
      );
    if (body.stream)
      return streamSse(
        provider,
        request,
        response.writeHead(200, { "content-type": "text/event-stream" }),
        words,
        step,
        usage,
      );
    json(response, 200, {
      id: "c1",
      object: "chat.completion",
      created: 1,
      model: body.model,
      choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: "stop" }],
      usage,
    });
  }

  const root = { groq: "/openai/v1", openai: "/v1", azure: "/openai/(?:v1|deployments/[^/]+)", ollama: "/api" }[
    provider
  ];
  const server = await loopback((request, response) => {
    const { headers, body } = request;
    const route = new RegExp(`^${root}/(.+)$`).exec(request.path)?.[1];
    const key = provider === "azure" ? headers["api-key"] : headers.authorization?.replace("Bearer ", "");
    const flavour = FLAVOURS[like]?.({ window, slots, templateWritesCalls, id: double.models[0] });
    const isPublic = like === "openrouter" && route === "models";
    if (provider !== "ollama" && key !== KEY && !isPublic)
      return fail(response, 401, `Invalid API Key: ${key}`, "invalid_api_key");
    if (request.path.includes("/deployments/") && !request.query.has("api-version"))
      return fail(response, 404, "Resource not found", "404");
    if (flavour?.routes?.[request.path]) return json(response, 200, flavour.routes[request.path]);
    if (route === "models")
      return json(response, 200, {
        object: "list",
        data: double.models.map((id) => ({
          id,
          object: "model",
          ...flavour?.listed,
          ...(provider === "groq" && { active: true, context_window: window }),
        })),
      });
    if (route === "tags")
      return json(response, 200, {
        models: ["nomic-embed-text:latest", ...double.models].map((name) => ({ name, model: name, digest: "635d" })),
      });
    if (route === "embed")
      return json(response, 200, {
        model: body.model,
        embeddings: [body.input].flat().map(bagOfWords),
        total_duration: 1,
        load_duration: 1,
        prompt_eval_count: 1,
      });
    if (route === "embeddings")
      return json(response, 200, {
        object: "list",
        data: body.input.map((text, index) => ({ object: "embedding", index, embedding: bagOfWords(text) })),
        usage: { prompt_tokens: 1, total_tokens: 1 },
      });
    // llama-server answers with its one model, whichever is named.
    if (like !== "llama.cpp" && !double.models.includes(body?.model))
      return fail(response, 404, `model '${body?.model}' not found`, "model_not_found");
    if (route === "show") return json(response, 200, { capabilities, model_info: { "llama.context_length": window } });
    return route === (provider === "ollama" ? "chat" : "chat/completions")
      ? chat(request, response)
      : fail(response, 404, "Unknown route", "unknown_url");
  });

  const settings = {
    groq: { GROQ_API_KEY: KEY, GROQ_BASE_URL: `${server.url}/openai/v1` },
    openai: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${server.url}/v1` },
    azure: {
      AZURE_OPENAI_API_KEY: KEY,
      AZURE_OPENAI_ENDPOINT: server.url,
      AZURE_OPENAI_API_VERSION: "2024-10-21",
      CHAT_MODEL: MODELS.azure[0],
    },
    ollama: { OLLAMA_HOST: server.url },
  }[provider];
  return Object.assign(double, server, {
    settings: { ...settings, MODEL_PROVIDER: "" },
    calls: (purpose) => server.requests.filter((request) => request.purpose === purpose),
    reset() {
      Object.assign(double, { script: [], replies: defaults(), models: MODELS[provider], refuse: undefined });
      server.requests.length = 0;
    },
  });
}
