"use client";

import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { deleteThreadAction, updateThreadAction } from "@/app/actions/threads";
import { IconButton } from "@/components/ui/button";
import { InlineEdit, Problem } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { useAction } from "@/components/ui/use-action";
import type { ThreadName } from "@/lib/threads/threads";
import { useShell } from "./context";
import { DeleteThreadDialog } from "./delete-thread";

export function ThreadLink({ thread, current }: { thread: ThreadName; current: boolean }): ReactNode {
  const { id, title } = thread;
  const { refreshThreads, offerUndo } = useShell();
  const router = useRouter();
  const { run, error } = useAction();
  const [mode, setMode] = useState<"renaming" | "deleting">();

  const rename = (changed?: string): void => {
    setMode(undefined);
    if (changed) void run(updateThreadAction(id, { title: changed }), refreshThreads);
  };
  const remove = (memories: "keep" | "forget"): Promise<boolean> =>
    run(deleteThreadAction(id, memories), () => {
      offerUndo(thread);
      if (current) router.replace("/");
      void refreshThreads();
    });

  if (mode === "renaming")
    return (
      <li className="py-0.5">
        <InlineEdit label="Thread title" value={title} maxLength={200} onDone={rename} />
      </li>
    );
  return (
    <li>
      <div className={`group flex items-center rounded-lg ${current ? "bg-ink/8" : "hover:bg-ink/5"}`}>
        <Link
          href={`/t/${id}`}
          prefetch={false}
          dir="auto"
          aria-current={current ? "page" : undefined}
          className="min-w-0 flex-1 truncate rounded-lg py-2 ps-3"
        >
          {title}
        </Link>
        <Menu
          trigger={
            <IconButton
              icon={Ellipsis}
              label={`Options for ${title}`}
              className="opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100 pointer-coarse:opacity-100"
            />
          }
          items={[
            { label: "Rename", icon: Pencil, onSelect: () => setMode("renaming") },
            { label: "Delete", icon: Trash2, onSelect: () => setMode("deleting") },
          ]}
        />
      </div>
      <Problem>{error}</Problem>
      {mode === "deleting" && (
        <DeleteThreadDialog thread={thread} onDelete={remove} onClose={() => setMode(undefined)} />
      )}
    </li>
  );
}
