import { useEffect, useEffectEvent } from "react";

/** Below this width a source covers the chat. */
const COVERS = "(width < 64rem)";

/** A panel that covers the page has an entry in the history, so that Back closes it and does not leave the thread. */
export function useBackToClose(onClose: () => void): void {
  const close = useEffectEvent(onClose);
  useEffect(() => {
    if (!matchMedia(COVERS).matches) return;
    history.pushState({ panel: true }, "");
    const listening = new AbortController();
    addEventListener("popstate", () => history.state?.panel || close(), listening);
    return () => {
      listening.abort();
      if (history.state?.panel) history.back();
    };
  }, []);
}
