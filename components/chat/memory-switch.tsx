"use client";

import { Bookmark, BookmarkX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";

/** Pauses memory for one thread. */
export function MemorySwitch({ paused, onChange }: { paused: boolean; onChange(paused: boolean): void }): ReactNode {
  if (useShell().memoryPaused)
    return (
      <Link href="/memory" className="flex shrink-0 items-center gap-1.5 px-3 text-xs text-muted hover:text-ink">
        <BookmarkX size={14} aria-hidden /> <span className="max-sm:sr-only">Memory is paused everywhere</span>
      </Link>
    );
  const Icon = paused ? BookmarkX : Bookmark;
  return (
    <Button
      look="quiet"
      className={`text-xs ${paused ? "text-accent!" : "font-normal"}`}
      onClick={() => onChange(!paused)}
    >
      <Icon size={14} aria-hidden />{" "}
      {paused ? (
        <span>
          Memory paused<span className="max-sm:sr-only"> · Resume</span>
        </span>
      ) : (
        <span className="max-sm:sr-only">Pause memory</span>
      )}
    </Button>
  );
}
