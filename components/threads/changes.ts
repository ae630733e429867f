import { useEffect, useEffectEvent } from "react";

const CHANNEL = "threads";

/** Tells every list and every open copy of a thread, in this tab and others, to read it again. `by` is left out. With no id, any thread may have changed. */
export function announceChange(threadId?: string, by?: string): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage({ threadId, by });
  channel.close();
}

/** Calls back when a thread has changed or, with no id, when any may have: the tab was hidden, or offline. */
export function useThreadChanges(onChange: (change: { threadId?: string; by?: string }) => void): void {
  const changed = useEffectEvent(onChange);
  useEffect(() => {
    const channel = new BroadcastChannel(CHANNEL);
    channel.onmessage = ({ data }) => changed(data);
    const listening = new AbortController();
    document.addEventListener("visibilitychange", () => document.hidden || changed({}), listening);
    addEventListener("online", () => changed({}), listening);
    return () => {
      channel.close();
      listening.abort();
    };
  }, []);
}
