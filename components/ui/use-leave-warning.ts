import { useEffect } from "react";

/** Has the browser ask before a reload, or closing the tab, loses something. */
export function useLeaveWarning(atStake: boolean): void {
  useEffect(() => {
    if (!atStake) return;
    const listening = new AbortController();
    addEventListener("beforeunload", (event) => event.preventDefault(), listening);
    return () => listening.abort();
  }, [atStake]);
}
