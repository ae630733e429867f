import { useEffect } from "react";

/** A browser has one profile cookie, so a page that showed someone else must not stay, or come back, to write as this person. Signed out, the id is empty. */
export function useOneProfileAtATime(profileId: string): void {
  useEffect(() => {
    const tabs = new BroadcastChannel("profile");
    tabs.onmessage = ({ data }) => data !== profileId && location.replace("/");
    tabs.postMessage(profileId);
    // The Back button restores a page as it was left, so it is left blank.
    const listening = new AbortController();
    addEventListener("pagehide", () => document.body.toggleAttribute("hidden", true), listening);
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload(), listening);
    return () => {
      tabs.close();
      listening.abort();
    };
  }, [profileId]);
}
