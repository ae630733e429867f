import { useEffect } from "react";
import { localTimeZone } from "@/lib/time-zones";

/** Tells the server the browser's time zone, and again on coming back: a laptop travels, and another client may have given its own. */
export function useTimeZone(known: string | null): void {
  useEffect(() => {
    const tell = (): void => {
      const timeZone = localTimeZone();
      // One that fails is made up for by the next.
      if (!timeZone) return;
      fetch("/api/v1/profile", { method: "PATCH", body: JSON.stringify({ timeZone }) })
        // The request stays open until its reply is read.
        .then((reply) => reply.text())
        .catch(() => {});
    };
    if (localTimeZone() !== known) tell();
    addEventListener("focus", tell);
    return () => removeEventListener("focus", tell);
  }, [known]);
}
