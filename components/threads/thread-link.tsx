"use client";

import { Ellipsis, Pencil } from "lucide-react";
import Link from "next/link";
import { memo, type ReactNode, useRef, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { InlineEdit } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { type Subject, useThreadActions } from "./thread-actions";

interface Props extends Subject {
  current?: boolean;
  aside?: ReactNode;
}

export const ThreadLink = memo(function ThreadLink({ current, aside, ...thread }: Props): ReactNode {
  const { id, title } = thread;
  const { change, itemsFor } = useThreadActions();
  const [renaming, setRenaming] = useState(false);
  const link = useRef<HTMLAnchorElement>(null);
  const rename = (changed?: string): void => {
    setRenaming(false);
    if (changed) void change(id, { title: changed });
  };

  if (renaming)
    return (
      <li className="py-0.5">
        <InlineEdit label="Thread title" value={title} maxLength={200} onDone={rename} returnTo={link} />
      </li>
    );
  return (
    <li className={`group flex items-center rounded-lg ${current ? "bg-ink/8" : "hover:bg-ink/5"}`}>
      <Link
        ref={link}
        href={`/t/${id}`}
        prefetch={false}
        dir="auto"
        aria-current={current ? "page" : undefined}
        className="min-w-0 flex-1 truncate rounded-lg py-2 pl-3 text-left -outline-offset-2"
      >
        {title}
      </Link>
      {aside}
      <Menu
        trigger={
          <IconButton
            icon={Ellipsis}
            label={`Options for ${title}`}
            className="opacity-0 -outline-offset-2 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100 pointer-coarse:opacity-100"
          />
        }
        items={[{ label: "Rename", icon: Pencil, onSelect: () => setRenaming(true) }, ...itemsFor(thread)]}
      />
    </li>
  );
});
