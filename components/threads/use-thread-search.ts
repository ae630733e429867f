import { useEffect, useState } from "react";
import { readJson } from "@/components/ui/read-json";
import type { ListedThread } from "@/lib/threads/listing";

export interface Found {
  threads: ListedThread[];
  searching: boolean;
  error?: string;
}

export const MOST_FOUND = 30;
const TYPING_PAUSE_MS = 120;

/** Threads that match by title, which are quick to find, and after them those that match by what was said. */
export function useThreadSearch(query: string): Found {
  const [found, setFound] = useState<Found & { query: string }>({ threads: [], searching: false, query: "" });
  useEffect(() => {
    if (!query) return;
    const stale = new AbortController();
    const timer = setTimeout(async () => {
      const threads = new Map<string, ListedThread>();
      for (const place of ["titles", "all"]) {
        const search = new URLSearchParams({ q: query, in: place, limit: String(MOST_FOUND) });
        const result = await readJson<{ threads: ListedThread[] }>(`/api/v1/threads?${search}`, {
          signal: stale.signal,
        });
        if (stale.signal.aborted) return;
        if (!result.error) for (const thread of result.value.threads) threads.set(thread.id, thread);
        setFound({
          query,
          threads: [...threads.values()],
          searching: place === "titles",
          error: result.error?.message,
        });
      }
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [query]);
  return found.query === query ? found : { threads: [], searching: Boolean(query) };
}
