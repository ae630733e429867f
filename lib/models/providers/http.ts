import { APICallError } from "@ai-sdk/provider";
import { getGlobalDispatcher, fetch as undiciFetch } from "undici";
import type { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { LIMITS, sizeOf } from "@/lib/limits";

function withBody({ status, statusText, headers }: Response, body: ReadableStream): Response {
  return new Response(body, { status, statusText, headers: [...headers] });
}

/**
 * `fetch` for calls to models. Node's own gives up after 300 seconds of silence, which a slow model can need to read a
 * prompt, so only the caller's signal ends these. A reply that never ends is cut off.
 */
export const patientFetch: typeof fetch = async (url, init) => {
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  const response = (await undiciFetch(String(url), { ...(init as object), dispatcher })) as unknown as Response;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes <= LIMITS.replyBytes) return controller.enqueue(chunk);
      const message = `The model’s server sent more than ${sizeOf(LIMITS.replyBytes)} in one reply, and was cut off. Try again.`;
      throw new FootnoteError("provider_failed", message);
    },
  });
  return response.body ? withBody(response, response.body.pipeThrough(counter)) : response;
};

/** A streamed reply with each of its lines rewritten, for what an SDK would drop. */
export function mapLines(response: Response, rewrite: (line: string) => string): Response {
  if (!response.ok || !response.body) return response;
  let open = "";
  const lines = new TransformStream<string, string>({
    transform(text, controller) {
      const end = text.lastIndexOf("\n") + 1;
      if (end) controller.enqueue((open + text.slice(0, end)).replace(/[^\r\n]+/g, rewrite));
      open = end ? text.slice(end) : open + text;
    },
    flush: (controller) => controller.enqueue(open && rewrite(open)),
  });
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(lines);
  return withBody(response, text.pipeThrough(new TextEncoderStream()));
}

export const bearer = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

/** A small request to a provider, outside the AI SDK. It fails with the SDK's error, so one diagnosis serves both. */
export async function fetchJson<Schema extends z.ZodType>(
  url: string,
  schema: Schema,
  init: RequestInit = {},
): Promise<z.output<Schema>> {
  const request = { url: url.replace(/\?.*/, ""), requestBodyValues: undefined };
  const response = await fetch(url, { signal: AbortSignal.timeout(5_000), ...init }).catch((cause: unknown) => {
    throw new APICallError({ ...request, message: "no connection", cause });
  });
  const responseBody = await response.text();
  const failure = { ...request, message: response.statusText, statusCode: response.status };
  if (!response.ok) throw new APICallError({ ...failure, responseBody });
  try {
    return schema.parse(JSON.parse(responseBody));
  } catch (cause) {
    throw new APICallError({ ...failure, message: "its reply could not be read", cause });
  }
}

export const statusOfCall = (error: unknown): number | undefined =>
  APICallError.isInstance(error) ? error.statusCode : undefined;
