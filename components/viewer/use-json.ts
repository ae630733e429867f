import { useEffect, useState } from "react";

/** What an address holds. Nothing is given for it until it has been read, so a value is never that of an earlier address. */
export function useJson<Value>(url: string | undefined): { value?: Value; failed?: boolean } {
  const [state, setState] = useState<{ url?: string; value?: Value; failed?: boolean }>({});
  useEffect(() => {
    if (!url) return undefined;
    const left = new AbortController();
    fetch(url, { signal: left.signal })
      .then((response) => (response.ok ? (response.json() as Promise<Value>) : Promise.reject(new Error("refused"))))
      .then(
        (value) => setState({ url, value }),
        () => left.signal.aborted || setState({ url, failed: true }),
      );
    return () => left.abort();
  }, [url]);
  return state.url === url ? state : {};
}
