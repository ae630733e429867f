"use client";

import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useRef, useState } from "react";

export interface MenuItem {
  label: string;
  key?: string;
  icon?: LucideIcon;
  onSelect(): void;
}

interface Props {
  trigger: ReactElement<ComponentProps<"button">>;
  items: (MenuItem | "separator")[];
}

/** Until it is first opened it is only its button, since a list may hold thousands. */
export function Menu({ trigger, items }: Props): ReactNode {
  const [used, setUsed] = useState(false);
  if (used) return <OpenedMenu trigger={trigger} items={items} />;
  return cloneElement(trigger, {
    "aria-haspopup": "menu",
    "aria-expanded": false,
    onClick: () => setUsed(true),
    onKeyDown: ({ key }) => key === "ArrowDown" && setUsed(true),
  });
}

function OpenedMenu({ trigger, items }: Props): ReactNode {
  // An item acts once the menu has closed, so that what it opens can take the focus and keep it.
  const chosen = useRef<MenuItem>(undefined);
  const act = (): void => {
    const item = chosen.current;
    chosen.current = undefined;
    if (item) setTimeout(item.onSelect);
  };
  return (
    <DropdownMenu.Root modal={false} defaultOpen>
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
                className="flex cursor-pointer items-center gap-2 rounded-lg px-2.5 py-2 outline-none pointer-coarse:py-3 data-highlighted:bg-ink/5"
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
