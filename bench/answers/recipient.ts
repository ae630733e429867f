import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/**
 * Makes the chat model a local server that reports a window and answers every request with one word. The product then
 * sends its real prompts, and gets no help from a model in routing or searching.
 */
export async function connectRecipient(window: number): Promise<void> {
  const choice = { index: 0, finish_reason: "stop" };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request)).toString();
    if (request.url === "/v1/models")
      return response.end(JSON.stringify({ data: [{ id: "none", max_model_len: window }] }));
    if (!body) return response.writeHead(404).end();
    if (!JSON.parse(body).stream)
      return response.end(JSON.stringify({ choices: [{ ...choice, message: { content: "Noted." } }] }));
    response.end(
      `data: ${JSON.stringify({ choices: [{ ...choice, delta: { content: "Noted." } }] })}\n\ndata: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  Object.assign(process.env, {
    MODEL_PROVIDER: "openai",
    OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    OPENAI_API_KEY: "",
    CHAT_MODEL: "",
    CRAG_MODEL: "",
  });
}
