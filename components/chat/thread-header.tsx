"use client";

import { Ellipsis, Globe, MessageCircleDashed, Pencil } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useShell } from "@/components/shell/context";
import { ThreadSpace } from "@/components/spaces/thread-space";
import { useThreadActions } from "@/components/threads/thread-actions";
import { Button, IconButton } from "@/components/ui/button";
import { InlineEdit } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import type { ThreadView } from "@/lib/runs/views";
import { MemorySwitch } from "./memory-switch";
import { TopBar } from "./top-bar";

export function ThreadHeader({ thread }: { thread: ThreadView }): ReactNode {
  const { id, pinned, archived, temporary } = thread;
  const router = useRouter();
  const { list, setOpenThread, holdTemporary } = useShell();
  const { change, itemsFor } = useThreadActions();
  const [renaming, setRenaming] = useState(false);
  const options = useRef<HTMLButtonElement>(null);
  // The list is the first to hear of a title that was written in the background.
  const title = (!thread.titled && list.threads.find((listed) => listed.id === id)?.title) || thread.title;

  useEffect(() => {
    document.title = `${title} · Footnote`;
    setOpenThread({ id, title, pinned, archived, temporary });
    return () => setOpenThread(undefined);
  }, [id, title, pinned, archived, temporary, setOpenThread]);
  useEffect(() => void (temporary && holdTemporary(id)), [id, temporary, holdTemporary]);
  const rename = (changed?: string): void => {
    setRenaming(false);
    if (changed) void change(id, { title: changed });
  };

  return (
    <TopBar>
      <div className="flex min-w-0 flex-1 items-center gap-2 pe-2 text-muted">
        {temporary && <MessageCircleDashed size={16} aria-hidden className="shrink-0 text-accent" />}
        {renaming ? (
          <InlineEdit label="Thread title" value={title} maxLength={200} onDone={rename} returnTo={options} />
        ) : (
          <h1 dir="auto" className="truncate">
            {title}
          </h1>
        )}
        {archived && <span className="rounded-full border px-2 py-0.5 text-xs">Archived</span>}
      </div>
      {!temporary && (
        <ThreadSpace
          spaceId={thread.spaceId}
          globalMemory={thread.globalMemory}
          onGlobal={(globalMemory) => change(id, { globalMemory })}
        />
      )}
      {thread.alwaysSearch && (
        <Button look="quiet" className="text-xs max-lg:px-2" onClick={() => change(id, { alwaysSearch: false })}>
          <Globe size={14} aria-hidden />
          <span>
            <span className="max-lg:sr-only">Searches without asking · </span>Revoke
          </span>
        </Button>
      )}
      {temporary ? (
        <Button className="text-xs" onClick={() => router.replace("/")}>
          End and delete
        </Button>
      ) : (
        <MemorySwitch paused={thread.memoryPaused} onChange={(memoryPaused) => change(id, { memoryPaused })} />
      )}
      <Menu
        trigger={<IconButton ref={options} icon={Ellipsis} label="Thread options" />}
        items={[
          ...(temporary ? [] : [{ label: "Rename", icon: Pencil, onSelect: () => setRenaming(true) }]),
          ...itemsFor({ id, title, pinned, archived, temporary }),
        ]}
      />
    </TopBar>
  );
}
