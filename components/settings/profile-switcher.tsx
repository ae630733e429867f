"use client";

import { Archive, Check, ChevronsUpDown, KeyRound, LogOut, Plus, Shield, SlidersHorizontal } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { signOutAction } from "@/app/actions/accounts";
import { switchProfileAction } from "@/app/actions/profiles";
import { useShell } from "@/components/shell/context";
import { Problem } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { useAction } from "@/components/ui/use-action";

/** A full page load, so that nothing of the previous person stays on the screen or in the router's cache. */
export function enterAt(path: string): void {
  document.body.hidden = true;
  location.assign(path);
}

export const enterAfresh = (): void => enterAt("/");

export function ProfileSwitcher(): ReactNode {
  const { profile, profiles, accounts, administrator, drafts } = useShell();
  const router = useRouter();
  const { run, error } = useAction();
  const signOut = (): Promise<boolean> =>
    run(signOutAction(), () => {
      drafts.clear(); // the next person at this browser could read them
      enterAfresh();
    });
  const shownName = profiles.find(({ id }) => id === profile.id)?.name ?? profile.name;
  return (
    <>
      <Menu
        trigger={
          <button
            type="button"
            aria-label={`Profile: ${shownName}`}
            className="flex h-10 w-full items-center gap-2.5 rounded-lg px-2 hover:bg-ink/5"
          >
            <span
              aria-hidden
              data-initial={[...profile.name][0]}
              className="grid size-6 shrink-0 place-items-center rounded-full bg-tint text-xs font-semibold text-accent uppercase before:content-[attr(data-initial)]"
            />
            <span className="flex-1 truncate text-start">{shownName}</span>
            <ChevronsUpDown size={14} aria-hidden className="text-muted" />
          </button>
        }
        items={[
          ...profiles.map(({ id, name }) => ({
            key: id,
            label: name,
            icon: id === profile.id ? Check : undefined,
            onSelect: () => run(switchProfileAction(id), enterAfresh),
          })),
          ...(accounts ? [] : ["separator" as const]),
          { label: "Edit profile", icon: SlidersHorizontal, onSelect: () => router.push("/profile") },
          { label: "Archived threads", icon: Archive, onSelect: () => router.push("/archive") },
          ...(administrator ? [{ label: "Administration", icon: Shield, onSelect: () => router.push("/admin") }] : []),
          ...(accounts
            ? [
                { label: "Change password", icon: KeyRound, onSelect: () => router.push("/password") },
                { label: "Sign out", icon: LogOut, onSelect: signOut },
              ]
            : [{ label: "Add a profile", icon: Plus, onSelect: () => router.push("/welcome") }]),
        ]}
      />
      <Problem>{error}</Problem>
    </>
  );
}
