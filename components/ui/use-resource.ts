import { useCallback, useEffect, useRef, useState } from "react";

/**
 * JSON from the HTTP API, read again on demand and every `interval(value)` milliseconds while that gives a number.
 * Reads go this way and not through actions, which would queue in front of Send and Stop.
 */
export function useResource<Value>(
  url: string,
  initial: Value,
  interval: (value: Value) => number | undefined,
): [value: Value, refresh: () => Promise<void>, failed: boolean] {
  const [{ value, reads, failed }, setState] = useState({ value: initial, reads: 0, failed: false });
  const latest = useRef(0);
  const refresh = useCallback(async () => {
    const mine = ++latest.current;
    const fresh = await fetch(url)
      .then((response) => (response.ok ? (response.json() as Promise<Value>) : undefined))
      .catch(() => undefined);
    if (mine === latest.current) setState((state) => ({ value: fresh ?? state.value, reads: mine, failed: !fresh }));
  }, [url]);

  // Going back shows a page as it was first rendered, so what it came with may be stale.
  useEffect(() => void refresh(), [refresh]);
  const delay = interval(value);
  useEffect(() => {
    if (delay === undefined || !reads) return;
    const timer = setTimeout(refresh, delay);
    return () => clearTimeout(timer);
  }, [delay, reads, refresh]);
  return [value, refresh, failed];
}
