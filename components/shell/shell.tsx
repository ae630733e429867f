"use client";

import { PanelLeft } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Drafts } from "@/components/chat/drafts";
import { useUploads } from "@/components/documents/use-uploads";
import { type Subject, ThreadActionsProvider } from "@/components/threads/thread-actions";
import { useTemporaryThread } from "@/components/threads/use-temporary-thread";
import { useThreadList } from "@/components/threads/use-thread-list";
import { Button, IconButton } from "@/components/ui/button";
import { NOT_LOADED, onDemand } from "@/components/ui/on-demand";
import { keepPreference } from "@/components/ui/preferences";
import type { ListedThread } from "@/lib/threads/listing";
import { ShellContext, type ShellState } from "./context";
import { focusComposer, useShortcuts } from "./shortcuts";
import { Sidebar } from "./sidebar";
import { useOneProfileAtATime } from "./use-one-profile";
import { useTimeZone } from "./use-time-zone";

const Palette = onDemand(() => import("./palette"));

interface Props
  extends Pick<
    ShellState,
    "profile" | "profiles" | "accounts" | "administrator" | "spaces" | "invitations" | "memoryPaused" | "clock"
  > {
  threads: ListedThread[];
  sidebarHidden: boolean;
  timeZone: string | null;
  children: ReactNode;
}

export function Shell({ threads, sidebarHidden, timeZone, children, ...given }: Props): ReactNode {
  const { profile, profiles, accounts, administrator, spaces, invitations, memoryPaused, clock } = given;
  useOneProfileAtATime(profile.id);
  useTimeZone(timeZone);
  const router = useRouter();
  const list = useThreadList(threads, false);
  const uploads = useUploads();
  const [temporaryId, holdTemporary] = useTemporaryThread();
  const [drafts] = useState(() => new Drafts(profile.id));
  const [openThread, setOpenThread] = useState<Subject>();
  const [palette, setPalette] = useState(false);
  const [hidden, setHidden] = useState(sidebarHidden);
  useEffect(() => keepPreference("sidebar", hidden ? "hidden" : "shown"), [hidden]);
  // The drawer is open for one page, so going elsewhere closes it.
  const path = usePathname();
  const [drawerPath, setDrawerPath] = useState<string>();
  if (drawerPath !== undefined && (drawerPath !== path || palette)) setDrawerPath(undefined);

  const shell = useMemo(
    (): ShellState => ({
      ...{ profile, profiles, memoryPaused, clock, list, uploads, drafts, setOpenThread, temporaryId, holdTemporary },
      ...{ accounts, administrator, spaces, invitations },
      openPalette: () => setPalette(true),
      toggleSidebar: () => setHidden((was) => !was),
    }),
    [
      profile,
      profiles,
      accounts,
      administrator,
      spaces,
      invitations,
      memoryPaused,
      clock,
      list,
      uploads,
      drafts,
      temporaryId,
      holdTemporary,
    ],
  );
  useShortcuts({
    palette: () => setPalette(!palette),
    newThread: () => router.push("/"),
    sidebar: shell.toggleSidebar,
    composer: focusComposer,
  });

  return (
    <ShellContext value={shell}>
      <ThreadActionsProvider profileId={profile.id} drafts={drafts}>
        <div data-sidebar={hidden ? "hidden" : "shown"} className="group/shell flex h-dvh">
          <Button className="fixed start-2 top-2 z-50 not-focus:-translate-y-16" onClick={focusComposer}>
            Skip the menu
          </Button>
          {hidden ? (
            <IconButton
              icon={PanelLeft}
              label="Show the sidebar"
              className="fixed start-2 top-2 z-10 pointer-coarse:start-0.5 pointer-coarse:top-0.5 bg-paper max-md:hidden"
              onClick={shell.toggleSidebar}
            />
          ) : (
            <div className="hidden w-64 shrink-0 border-e md:block">
              <Sidebar />
            </div>
          )}
          <Dialog.Root open={drawerPath === path} onOpenChange={(open) => setDrawerPath(open ? path : undefined)}>
            <Dialog.Trigger asChild>
              <IconButton
                icon={PanelLeft}
                label="Open the menu"
                className="fixed start-2 top-2 z-10 pointer-coarse:start-0.5 pointer-coarse:top-0.5 bg-paper md:hidden"
              />
            </Dialog.Trigger>
            <Dialog.Portal>
              <Dialog.Overlay className="fixed inset-0 z-40 bg-black/40" />
              <Dialog.Content
                aria-describedby={undefined}
                onClick={({ target }) => (target as Element).closest("a") && setDrawerPath(undefined)}
                className="fixed inset-y-0 start-0 z-40 w-72 shadow-xl"
              >
                <Dialog.Title className="sr-only">Menu</Dialog.Title>
                <Sidebar onClose={() => setDrawerPath(undefined)} />
              </Dialog.Content>
            </Dialog.Portal>
          </Dialog.Root>
          <main tabIndex={-1} className="min-w-0 flex-1 outline-none">
            {children}
          </main>
          {palette && (
            <Palette
              openThread={openThread}
              onClose={() => setPalette(false)}
              failed={
                <p
                  role="alert"
                  className="fixed inset-x-3 top-14 z-50 mx-auto w-fit rounded-xl border bg-card p-4 shadow-lg"
                >
                  {NOT_LOADED}
                </p>
              }
            />
          )}
        </div>
      </ThreadActionsProvider>
    </ShellContext>
  );
}
