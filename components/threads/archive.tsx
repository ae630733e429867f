"use client";

import { type ReactNode, useEffect, useEffectEvent } from "react";
import { More } from "@/components/ui/more";
import { Page } from "@/components/ui/page";
import { Empty } from "@/components/ui/waiting";
import { When } from "@/components/ui/when";
import type { ListedThread } from "@/lib/threads/listing";
import { ThreadLink } from "./thread-link";
import { useThreadList } from "./use-thread-list";

export function Archive({ initial }: { initial: ListedThread[] }): ReactNode {
  const { threads, more, loadMore, refresh } = useThreadList(initial, true);
  // Going back shows a page as it was first rendered.
  const freshen = useEffectEvent(refresh);
  useEffect(() => void freshen(), []);
  return (
    <Page
      title="Archive"
      lead="Out of the list, but still searched and remembered. Writing in a thread brings it back."
    >
      <ul className="-mx-3">
        {threads.map(({ id, title, pinned, archived, updatedAt }) => (
          <ThreadLink
            key={id}
            {...{ id, title, pinned, archived }}
            aside={
              <span className="shrink-0 px-2 text-xs text-muted">
                <When at={updatedAt} />
              </span>
            }
          />
        ))}
      </ul>
      {!threads.length && <Empty>Nothing is archived. A thread’s menu puts it here.</Empty>}
      {more && <More edge={threads.at(-1)?.id ?? ""} label="Older threads" onMore={loadMore} />}
    </Page>
  );
}
