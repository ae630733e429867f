import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { readJson } from "@/components/ui/read-json";
import { PAGE_SIZES } from "@/lib/limits";
import type { ListedThread } from "@/lib/threads/listing";
import { useThreadChanges } from "./changes";

export interface ThreadList {
  threads: ListedThread[];
  /** There may be threads after these. */
  more: boolean;
  loadMore(): Promise<boolean>;
  refresh(): Promise<void>;
}

/** Titles are written in the background, after a thread's first answer, which on a slow model can take many minutes. */
function nextLookForTitles(threads: ListedThread[]): number | undefined {
  const ages = threads.flatMap(({ titled, updatedAt }) => (titled ? [] : Date.now() - new Date(updatedAt).getTime()));
  const youngest = Math.min(...ages);
  return youngest < 20 * 60_000 ? Math.max(1_000, youngest / 20) : undefined;
}

/** As much of the list of threads as has been scrolled to, kept up to date. */
export function useThreadList(initial: ListedThread[], archived: boolean): ThreadList {
  const [list, setList] = useState({ threads: initial, more: initial.length >= PAGE_SIZES.threads });
  const { length } = list.threads;
  const last = list.threads.at(-1)?.cursor;
  const url = `/api/v1/threads?archived=${archived}`;
  const reads = useRef(0);

  const refresh = useCallback(async () => {
    const mine = ++reads.current;
    const limit = Math.min(5_000, Math.max(PAGE_SIZES.threads, length + Number(!list.more)));
    const result = await readJson<Pick<ThreadList, "threads">>(`${url}&limit=${limit}`);
    if (mine !== reads.current) return;
    setList((old) => (result.error ? { ...old } : { ...result.value, more: result.value.threads.length >= limit }));
  }, [url, length, list.more]);

  const loadMore = useCallback(async () => {
    const result = await readJson<Pick<ThreadList, "threads">>(`${url}&limit=${PAGE_SIZES.threads}&after=${last}`);
    if (result.error) return false;
    const { threads: next } = result.value;
    setList((old) => {
      if (old.threads.at(-1)?.cursor !== last) return old;
      const kept = old.threads.filter(({ id }) => !next.some((thread) => thread.id === id));
      return { threads: [...kept, ...next], more: next.length >= PAGE_SIZES.threads };
    });
    return true;
  }, [url, last]);

  useThreadChanges(refresh);
  useEffect(() => {
    const delay = nextLookForTitles(list.threads);
    if (!delay) return;
    const timer = setTimeout(refresh, delay);
    return () => clearTimeout(timer);
  }, [list, refresh]);
  return useMemo(() => ({ ...list, loadMore, refresh }), [list, loadMore, refresh]);
}
