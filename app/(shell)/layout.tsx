import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { readPreference } from "@/app/preferences";
import { Shell } from "@/components/shell/shell";
import { Toasts } from "@/components/ui/toasts";
import { getProfile, listProfiles } from "@/lib/access/profiles";
import { PAGE_SIZES } from "@/lib/limits";
import { listThreads } from "@/lib/threads/listing";

export default async function ShellLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await pageActor();
  const [{ name, memoryPaused }, profiles, threads, sidebar] = await Promise.all([
    getProfile(actor),
    listProfiles(),
    listThreads(actor, { limit: PAGE_SIZES.threads }),
    readPreference("sidebar"),
  ]);
  const clock = { now: Date.now(), offset: new Date().getTimezoneOffset() };
  return (
    <Toasts key={actor.profileId}>
      <Shell
        profile={{ id: actor.profileId, name }}
        {...{ memoryPaused, profiles, threads, clock }}
        sidebarHidden={sidebar === "hidden"}
      >
        {children}
      </Shell>
    </Toasts>
  );
}
