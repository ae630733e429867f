"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useShell } from "@/components/shell/context";
import { More } from "@/components/ui/more";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import { dayOf, groupOf } from "./date-groups";
import { ThreadLink } from "./thread-link";

export function GroupedThreads(): ReactNode {
  const { list, clock } = useShell();
  const path = usePathname();
  const offset = useBrowserValue(() => new Date().getTimezoneOffset(), clock.offset);
  const today = useBrowserValue(() => dayOf(Date.now(), offset), dayOf(clock.now, offset));
  const groups = Map.groupBy(list.threads, (thread) => groupOf(thread, today, offset));
  return (
    <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2 contain-strict">
      {[...groups].map(([name, threads]) => (
        <div key={name}>
          <h2 className="px-3 pt-4 pb-1 text-xs font-medium text-muted">{name}</h2>
          <ul>
            {threads.map(({ id, title, pinned, archived }) => (
              <ThreadLink key={id} {...{ id, title, pinned, archived }} current={path === `/t/${id}`} />
            ))}
          </ul>
        </div>
      ))}
      {!groups.size && <p className="px-3 pt-4 text-muted">Your threads will be listed here.</p>}
      {list.more && <More edge={list.threads.at(-1)?.id ?? ""} label="Older threads" onMore={list.loadMore} />}
    </div>
  );
}
