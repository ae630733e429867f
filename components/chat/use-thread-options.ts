import { useEffect, useState } from "react";
import { useShell } from "@/components/shell/context";
import type { Thread } from "@/lib/threads/threads";
import { draftKeyOf } from "./use-start-thread";

type Options = Pick<Thread, "model" | "memoryPaused"> & Partial<Pick<Thread, "spaceId" | "globalMemory">>;

const KEY = "new options";

/**
 * What has been chosen for the next thread. It is kept for as long as a draft is, since text that was written for one
 * model, or with memory paused, must not come back without that.
 */
export function useThreadOptions(): [Options, change: (changes: Partial<Options>) => void] {
  const { drafts } = useShell();
  const [options, setOptions] = useState<Options>({ model: null, memoryPaused: false });
  useEffect(() => {
    if (!drafts.get(draftKeyOf(false)) && !drafts.get(draftKeyOf(true))) drafts.set(KEY, "");
    else if (drafts.get(KEY)) setOptions(JSON.parse(drafts.get(KEY)));
  }, [drafts]);
  const change = (changes: Partial<Options>): void => {
    setOptions({ ...options, ...changes });
    drafts.set(KEY, JSON.stringify({ ...options, ...changes }));
  };
  return [options, change];
}
