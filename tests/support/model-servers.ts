import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";
import { freePort } from "../doubles/loopback";
import { scratchFolder } from "./environment";

export const WINDOW = 2_048;

/** The model is then SmolLM3-3B, which is kept from thinking, since that would use up so small a window. */
const CALLS_TOOLS = Boolean(process.env.TEST_GGUF_CALLS_TOOLS);

/** ChatML with tools, as Ollama's templates write it. It learns a call's tag from the text after `if .ToolCalls`. */
const OLLAMA_TEMPLATE = `<|im_start|>system
{{ .System }}{{ if .Tools }}

You may call one or more functions. Their signatures are within <tools></tools> XML tags:
<tools>{{ range .Tools }}
{{ json .Function }}{{ end }}
</tools>

For each function call, return a json object within <tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ json .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
${CALLS_TOOLS ? "<think>\n\n</think>\n" : ""}`;

async function serve(program, args, env, health) {
  const child = spawn(program, args, { env, stdio: "ignore" });
  const isUp = () =>
    fetch(health).then(
      ({ ok }) => ok,
      () => false,
    );
  await vi.waitUntil(isUp, { timeout: 150_000, interval: 250 });
  return () => child.kill() && once(child, "exit");
}

/** The real programs, each serving TEST_GGUF on a loopback port, with the settings that point Footnote there. */
export const MODEL_SERVERS = {
  async "llama-server"() {
    const port = await freePort();
    const args = [
      "--model",
      process.env.TEST_GGUF,
      "--alias",
      "tiny",
      "--port",
      port,
      "--ctx-size",
      WINDOW,
      "--parallel",
      1,
      "--jinja",
      ...(CALLS_TOOLS ? ["--chat-template-file", join(import.meta.dirname, "chatml-tools.jinja")] : []),
      "--reasoning",
      "off",
      "--temp",
      0,
    ];
    const stop = await serve(
      process.env.TEST_LLAMA_SERVER,
      args.map(String),
      process.env,
      `http://127.0.0.1:${port}/health`,
    );
    return { stop, settings: { MODEL_PROVIDER: "openai", OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1` } };
  },
  async ollama() {
    const [HOME, OLLAMA_HOST] = [scratchFolder(), `127.0.0.1:${await freePort()}`];
    const env = { ...process.env, HOME, OLLAMA_HOST, OLLAMA_NO_CLOUD: "1" };
    const stop = await serve(process.env.TEST_OLLAMA, ["serve"], env, `http://${OLLAMA_HOST}`);
    const parameters = Object.entries({ num_ctx: WINDOW, temperature: 0 }).map((pair) => `PARAMETER ${pair.join(" ")}`);
    writeFileSync(
      join(HOME, "Modelfile"),
      [`FROM ${process.env.TEST_GGUF}`, `TEMPLATE """${OLLAMA_TEMPLATE}"""`, ...parameters].join("\n"),
    );
    await promisify(execFile)(process.env.TEST_OLLAMA, ["create", "tiny"], { env, cwd: HOME });
    return { stop, settings: { MODEL_PROVIDER: "ollama", OLLAMA_HOST } };
  },
};
