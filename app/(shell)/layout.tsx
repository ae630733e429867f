import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Shell } from "@/components/shell/shell";
import { listProfiles } from "@/lib/access/profiles";
import { listThreads } from "@/lib/threads/threads";

export default async function ShellLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await pageActor();
  const [profiles, threads] = await Promise.all([listProfiles(), listThreads(actor)]);
  return (
    <Shell key={actor.profileId} profileId={actor.profileId} profiles={profiles} threads={threads}>
      {children}
    </Shell>
  );
}
