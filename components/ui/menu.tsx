"use client";

import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useRef } from "react";

export interface MenuItem {
  label: string;
  key?: string;
  icon?: LucideIcon;
  onSelect(): void;
}

export function Menu({ trigger, items }: { trigger: ReactNode; items: (MenuItem | "separator")[] }): ReactNode {
  // An item acts once the menu has closed, so that what it opens can take the focus and keep it.
  const chosen = useRef<MenuItem>(undefined);
  const act = (): void => {
    const item = chosen.current;
    chosen.current = undefined;
    if (item) setTimeout(item.onSelect);
  };
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={act}
          className="z-50 max-h-96 max-w-80 min-w-44 overflow-y-auto rounded-xl border bg-card p-1 shadow-lg outline-none"
        >
          {items.map((item) =>
            item === "separator" ? (
              <DropdownMenu.Separator key="separator" className="my-1 border-t" />
            ) : (
              <DropdownMenu.Item
                key={item.key ?? item.label}
                onSelect={() => {
                  chosen.current = item;
                }}
                className="flex cursor-pointer items-center gap-2 rounded-lg px-2.5 py-2 outline-none data-highlighted:bg-ink/5"
              >
                <span className="w-4 shrink-0 text-muted">{item.icon && <item.icon size={15} aria-hidden />}</span>
                <span className="truncate">{item.label}</span>
              </DropdownMenu.Item>
            ),
          )}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
