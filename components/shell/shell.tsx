"use client";

import { PanelLeft } from "lucide-react";
import { usePathname } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { useUploads } from "@/components/documents/use-uploads";
import { IconButton } from "@/components/ui/button";
import { useResource } from "@/components/ui/use-resource";
import type { ProfileName } from "@/lib/access/profiles";
import type { ThreadName } from "@/lib/threads/threads";
import { ShellContext } from "./context";
import { UndoDeletion } from "./delete-thread";
import { Sidebar } from "./sidebar";

type Listed = ThreadName & { updatedAt: Date | string };

/** Titles are written in the background, shortly after a thread's first answer. */
const awaitsTitle = ({ titled, updatedAt }: Listed): boolean =>
  !titled && Date.now() - new Date(updatedAt).getTime() < 180_000;

/** A browser has one profile cookie, so a tab that showed someone else must not stay open to write as this person. */
function useOneProfileAtATime(profileId: string): void {
  useEffect(() => {
    const tabs = new BroadcastChannel("profile");
    tabs.onmessage = ({ data }) => data !== profileId && location.replace("/");
    tabs.postMessage(profileId);
    return () => tabs.close();
  }, [profileId]);
}

interface Props {
  profileId: string;
  memoryPaused: boolean;
  profiles: ProfileName[];
  threads: Listed[];
  children: ReactNode;
}

export function Shell({ profileId, memoryPaused, profiles, threads: initial, children }: Props): ReactNode {
  const [{ threads }, refreshThreads] = useResource("/api/v1/threads", { threads: initial }, (list) =>
    list.threads.some(awaitsTitle) ? 1_500 : undefined,
  );
  useOneProfileAtATime(profileId);
  const uploads = useUploads();
  const [drafts] = useState(() => new Map<string, string>());
  const name = profiles.find(({ id }) => id === profileId)?.name ?? "";
  const [deleted, setDeleted] = useState<ThreadName[]>([]);
  const offerUndo = useCallback((thread: ThreadName) => setDeleted((all) => [...all, thread]), []);
  const endUndo = useCallback(
    (id: string) => {
      setDeleted((all) => all.filter((thread) => thread.id !== id));
      void refreshThreads();
    },
    [refreshThreads],
  );
  const shell = useMemo(
    () => ({ profile: { id: profileId, name }, memoryPaused, offerUndo, threads, refreshThreads, uploads, drafts }),
    [profileId, name, memoryPaused, offerUndo, threads, refreshThreads, uploads, drafts],
  );
  // The drawer is open for one page, so following a link closes it.
  const path = usePathname();
  const [drawerPath, setDrawerPath] = useState<string>();
  if (drawerPath !== undefined && drawerPath !== path) setDrawerPath(undefined);

  return (
    <ShellContext value={shell}>
      <div className="flex h-dvh">
        <div className="hidden w-64 shrink-0 border-e md:block">
          <Sidebar profiles={profiles} />
        </div>
        <Dialog.Root open={drawerPath === path} onOpenChange={(open) => setDrawerPath(open ? path : undefined)}>
          <Dialog.Trigger asChild>
            <IconButton
              icon={PanelLeft}
              label="Open the menu"
              className="fixed start-2 top-2 z-10 bg-paper md:hidden"
            />
          </Dialog.Trigger>
          <Dialog.Portal>
            <Dialog.Overlay className="fixed inset-0 z-40 bg-black/40" />
            <Dialog.Content aria-describedby={undefined} className="fixed inset-y-0 start-0 z-40 w-72 shadow-xl">
              <Dialog.Title className="sr-only">Menu</Dialog.Title>
              <Sidebar profiles={profiles} />
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
        <main className="min-w-0 flex-1">{children}</main>
        <div aria-live="polite" className="pointer-events-auto fixed end-3 top-14 z-50 grid justify-items-end gap-2">
          {deleted.map((thread) => (
            <UndoDeletion key={thread.id} thread={thread} onOver={endUndo} />
          ))}
        </div>
      </div>
    </ShellContext>
  );
}
