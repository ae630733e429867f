"use client";

import { Bookmark, Library, MessageCircleDashed, PanelLeft, Search, Settings, SquarePen, Users } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ProfileSwitcher } from "@/components/settings/profile-switcher";
import { GroupedThreads } from "@/components/threads/grouped-threads";
import { IconButton } from "@/components/ui/button";
import { Wordmark } from "@/components/ui/wordmark";
import { useShell } from "./context";
import { useShortcutLabel } from "./shortcuts";

const ROW =
  "flex h-9 w-full items-center gap-2.5 rounded-lg px-3 -outline-offset-2 hover:bg-ink/5 aria-[current]:bg-ink/8";

function Place({ href, icon: Icon, children }: { href: string; icon: typeof Search; children: ReactNode }): ReactNode {
  return (
    <Link href={href} prefetch={false} aria-current={usePathname() === href ? "page" : undefined} className={ROW}>
      <Icon size={16} aria-hidden className="text-muted" />
      {children}
    </Link>
  );
}

/** `onClose` is given where it is a drawer. */
export function Sidebar({ onClose }: { onClose?(): void }): ReactNode {
  const { openPalette, toggleSidebar, temporaryId, invitations } = useShell();
  const path = usePathname();
  const labelOf = useShortcutLabel();
  return (
    <nav aria-label="Main" className="flex h-full flex-col bg-shelf">
      <div className="flex h-12 shrink-0 items-center justify-between ps-5 pe-2 text-xl">
        <Wordmark />
        <IconButton
          icon={PanelLeft}
          label={onClose ? "Close the menu" : "Hide the sidebar"}
          onClick={onClose ?? toggleSidebar}
        />
      </div>
      <div className="px-2 py-1">
        <Place href="/" icon={SquarePen}>
          New thread
        </Place>
        {temporaryId && path !== `/t/${temporaryId}` && (
          <Place href={`/t/${temporaryId}`} icon={MessageCircleDashed}>
            Back to temporary chat
          </Place>
        )}
        <button type="button" className={ROW} onClick={openPalette}>
          <Search size={16} aria-hidden className="text-muted" />
          Search threads
          <kbd aria-hidden className="ms-auto font-sans text-xs text-muted pointer-coarse:hidden">
            {labelOf("palette")}
          </kbd>
        </button>
        <Place href="/documents" icon={Library}>
          Documents
        </Place>
        <Place href="/memory" icon={Bookmark}>
          Memory
        </Place>
        <Place href="/spaces" icon={Users}>
          Spaces
          {invitations.length > 0 && (
            <span className="ms-auto rounded-full bg-tint px-2 text-xs font-semibold text-accent">Invited</span>
          )}
        </Place>
        <Place href="/settings" icon={Settings}>
          Settings
        </Place>
      </div>
      {/* It is drawn last and comes first by Tab, since the list of threads has no end to tab past. */}
      <div className="order-last border-t p-2">
        <ProfileSwitcher />
      </div>
      <GroupedThreads />
    </nav>
  );
}
