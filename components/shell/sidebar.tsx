"use client";

import { Bookmark, Library, SquarePen } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ProfileSwitcher } from "@/components/settings/profile-switcher";
import { Wordmark } from "@/components/ui/wordmark";
import type { ProfileName } from "@/lib/access/profiles";
import { useShell } from "./context";
import { ThreadLink } from "./thread-link";

const PLACES = [
  { href: "/", label: "New thread", icon: SquarePen },
  { href: "/documents", label: "Documents", icon: Library },
  { href: "/memory", label: "Memory", icon: Bookmark },
];

export function Sidebar({ profiles }: { profiles: ProfileName[] }): ReactNode {
  const { threads } = useShell();
  const path = usePathname();
  return (
    <nav aria-label="Main" className="flex h-full flex-col bg-shelf">
      <p className="px-5 pt-4 pb-3 text-xl">
        <Wordmark />
      </p>
      <div className="px-2">
        {PLACES.map(({ href, label, icon: Icon }) => (
          <Link
            key={href}
            href={href}
            aria-current={path === href ? "page" : undefined}
            className="flex h-9 items-center gap-2.5 rounded-lg px-3 hover:bg-ink/5 aria-[current]:bg-ink/8"
          >
            <Icon size={16} aria-hidden className="text-muted" />
            {label}
          </Link>
        ))}
      </div>
      <h2 className="mt-5 px-5 pb-1 text-xs font-medium text-muted">Threads</h2>
      <ul className="min-h-0 flex-1 overflow-y-auto px-2 py-1">
        {threads.map((thread) => (
          <ThreadLink key={thread.id} thread={thread} current={path === `/t/${thread.id}`} />
        ))}
        {!threads.length && <li className="px-3 py-1 text-muted">None yet.</li>}
      </ul>
      <div className="border-t p-2">
        <ProfileSwitcher profiles={profiles} />
      </div>
    </nav>
  );
}
