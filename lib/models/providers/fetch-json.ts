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
  if (response.ok) return schema.parse(await response.json());
  throw new APICallError({
    ...request,
    message: response.statusText,
    statusCode: response.status,
    responseBody: await response.text(),
  });
}
