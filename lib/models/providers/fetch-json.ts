import { APICallError } from "@ai-sdk/provider";
import type { z } from "zod";

/** A small request to a provider, outside the AI SDK. It fails with the SDK's error, so one diagnosis serves both. */
export async function fetchJson<Schema extends z.ZodType>(
  url: string,
  schema: Schema,
  init: RequestInit = {},
): Promise<z.output<Schema>> {
  const request = { url, requestBodyValues: undefined };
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
