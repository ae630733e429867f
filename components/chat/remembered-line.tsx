"use client";

import { Bookmark } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { undoMemoryAction } from "@/app/actions/memories";
import { linkTo } from "@/components/memory/labels";
import { Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { Remembered } from "@/lib/memory/thread-memories";
import { clip } from "@/lib/text";

export function RememberedLine({
  memory: { id, content, status, replaced },
  onUndone,
}: {
  memory: Remembered;
  onUndone(): void;
}): ReactNode {
  const { run, busy, error } = useAction();
  return (
    <div role="status" className="text-xs text-muted">
      <p className="flex items-start gap-1.5">
        <Bookmark size={13} aria-hidden className="mt-px shrink-0" />
        <span className="min-w-0 wrap-break-word">
          <Link href={linkTo(id)} prefetch={false} className="hover:text-ink">
            {status === "review" ? "Held for your review" : replaced ? "Updated" : "Remembered"}:{" "}
            <bdi>{clip(content, 160)}</bdi>
            {replaced && (
              <>
                {" "}
                It was “<bdi>{clip(replaced, 80)}</bdi>”
              </>
            )}
          </Link>{" "}
          <button
            type="button"
            disabled={busy}
            onClick={() => run(undoMemoryAction(id), onUndone)}
            className="ms-1 underline underline-offset-2 hover:text-ink"
          >
            Undo
          </button>
        </span>
      </p>
      <Problem>{error}</Problem>
    </div>
  );
}
