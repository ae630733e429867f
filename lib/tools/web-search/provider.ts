import { z } from "zod";
import { FootnoteError } from "@/lib/errors";

/** Results as both providers send them. One that is malformed is dropped, and the others still count. */
export const resultList = z.object({
  results: z.array(
    z.object({ url: z.string(), title: z.string().nullish(), content: z.string().nullish() }).nullable().catch(null),
  ),
});

export type RawResults = z.output<typeof resultList>["results"];

export interface SearchProvider {
  name: "Tavily" | "SearXNG";
  /** What to check when it cannot be reached. */
  advice: string;
  send(query: string, signal: AbortSignal): Promise<Response>;
  /** Throws an error that is fit to show. */
  read(status: number, body: unknown): RawResults;
}

export function searchFailed(message: string): FootnoteError {
  return new FootnoteError("provider_failed", message);
}
