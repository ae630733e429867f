import { usePathname, useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { readJson } from "@/components/ui/read-json";
import { useToast } from "@/components/ui/toasts";
import { announceChange } from "./changes";

const RENEW_MS = 60_000;

/**
 * Keeps this tab's temporary thread alive, also on a visit to Settings, and deletes it, with Undo, when the person goes
 * on to another conversation. If the tab closes first, the server deletes it later.
 */
export function useTemporaryThread(): [id: string | undefined, hold: (id: string) => void] {
  const [path, router, toast] = [usePathname(), useRouter(), useToast()];
  const [id, setId] = useState<string>();
  const left = id !== undefined && path !== `/t/${id}` && (path === "/" || path.startsWith("/t/"));
  useEffect(() => {
    if (!id) return;
    const url = `/api/v1/threads/${id}`;
    if (!left) {
      const renew = (): unknown => readJson(url, { method: "PATCH" });
      renew();
      const timer = setInterval(renew, RENEW_MS);
      return () => clearInterval(timer);
    }
    setId((held) => (held === id ? undefined : held));
    const undo = async (): Promise<void> => {
      const { error } = await readJson(`${url}/restore`, { method: "POST" });
      if (error) return toast({ text: error.message });
      announceChange(id);
      location.assign(`/t/${id}`);
    };
    void readJson(`${url}?undo=true`, { method: "DELETE", keepalive: true }).then(({ error }) => {
      if (error) return;
      announceChange(id);
      router.refresh(); // or Back would show it from the router's cache
      toast({ text: "The temporary chat was deleted.", undo });
    });
  }, [id, left, router, toast]);
  return [id, setId];
}
