import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import type { MessageView } from "@/lib/runs/views";
import { useMessageActions } from "./message-actions";

/** Arrows between a message's siblings. One that leads nowhere keeps the focus, which `disabled` would drop. */
export function Versions({ message: { id, siblings } }: { message: MessageView }): ReactNode {
  const { showVersion } = useMessageActions();
  if (!siblings) return null;
  const place = siblings.indexOf(id);
  const to = (other: string | undefined) => ({
    "aria-disabled": !other,
    className: "pointer-fine:w-6! aria-disabled:opacity-40",
    onClick: () => other && showVersion(other),
  });
  return (
    <div className="flex items-center px-1 text-xs text-muted tabular-nums">
      <IconButton icon={ChevronLeft} label="Previous version" {...to(siblings[place - 1])} />
      <span aria-live="polite" aria-atomic className="px-0.5">
        {place + 1} of {siblings.length}
      </span>
      <IconButton icon={ChevronRight} label="Next version" {...to(siblings[place + 1])} />
    </div>
  );
}
