import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { readPreference } from "@/app/preferences";
import { Shell } from "@/components/shell/shell";
import { Toasts } from "@/components/ui/toasts";
import { listReceived } from "@/lib/access/invitations";
import { getProfile, listProfiles, withDistinctNames } from "@/lib/access/profiles";
import { listSpaces } from "@/lib/access/spaces";
import { PAGE_SIZES } from "@/lib/limits";
import { hasAccounts } from "@/lib/settings";
import { listThreads } from "@/lib/threads/listing";

export default async function ShellLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await pageActor();
  const accounts = hasAccounts();
  const [{ name, memoryPaused, timeZone }, profiles, spaces, invitations, threads, sidebar] = await Promise.all([
    getProfile(actor),
    accounts ? [] : listProfiles().then(withDistinctNames),
    listSpaces(actor),
    listReceived(actor),
    listThreads(actor, { limit: PAGE_SIZES.threads }),
    readPreference("sidebar"),
  ]);
  const clock = { now: Date.now(), offset: new Date().getTimezoneOffset() };
  return (
    <Toasts key={actor.profileId}>
      <Shell
        profile={{ id: actor.profileId, name }}
        {...{ memoryPaused, profiles, spaces, invitations, accounts, threads, clock, timeZone }}
        administrator={Boolean(actor.administrator)}
        sidebarHidden={sidebar === "hidden"}
      >
        {children}
      </Shell>
    </Toasts>
  );
}
