import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import { announceChange } from "./changes";

const RENEW_MS = 60_000;

/**
 * Keeps this tab's temporary thread alive, also on a visit to Settings, and deletes it when the person goes on to
 * another conversation. If the tab closes first, the server deletes it later. Returns the way to name the thread.
 */
export function useTemporaryThread(): (id: string) => void {
  const path = usePathname();
  const [id, setId] = useState<string>();
  const left = id !== undefined && path !== `/t/${id}` && (path === "/" || path.startsWith("/t/"));
  useEffect(() => {
    if (!id) return;
    const call = (init: RequestInit): Promise<unknown> => fetch(`/api/v1/threads/${id}`, init).catch(() => {});
    if (left) {
      void call({ method: "DELETE", keepalive: true }).then(() => announceChange(id));
      return setId((held) => (held === id ? undefined : held));
    }
    const renew = (): unknown => call({ method: "PATCH" });
    renew();
    const timer = setInterval(renew, RENEW_MS);
    return () => clearInterval(timer);
  }, [id, left]);
  return setId;
}
