import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Shell } from "@/components/shell/shell";
import { getProfile, listProfiles } from "@/lib/access/profiles";
import { listThreads } from "@/lib/threads/threads";

export default async function ShellLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await pageActor();
  const [{ memoryPaused }, profiles, threads] = await Promise.all([
    getProfile(actor),
    listProfiles(),
    listThreads(actor),
  ]);
  return (
    <Shell
      key={actor.profileId}
      profileId={actor.profileId}
      memoryPaused={memoryPaused}
      profiles={profiles}
      threads={threads}
    >
      {children}
    </Shell>
  );
}
