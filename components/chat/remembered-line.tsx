"use client";

import { Bookmark } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { editMemoryAction, forgetMemoryAction, undoMemoryAction } from "@/app/actions/memories";
import { linkTo } from "@/components/memory/labels";
import { Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { Remembered } from "@/lib/memory/thread-memories";
import { clip } from "@/lib/text";

export function RememberedLine({
  memory: { id, content, status, replaced, space },
  onUndone,
}: {
  memory: Remembered;
  onUndone(): void;
}): ReactNode {
  const { run, busy, error } = useAction();
  const suggested = status === "review" && space;
  return (
    <div role="status" className="text-xs text-muted">
      <p className="flex items-start gap-1.5">
        <Bookmark size={13} aria-hidden className="mt-px shrink-0" />
        <span className="min-w-0 wrap-break-word">
          <Link href={linkTo(id)} prefetch={false} className="hover:text-ink">
            {suggested
              ? `Share with ${space}?`
              : status === "review"
                ? "Held for your review:"
                : `${replaced ? "Updated" : "Remembered"}${space ? ` in ${space}` : ""}:`}{" "}
            <bdi>{clip(content, 160)}</bdi>
            {replaced && (
              <>
                {" "}
                It was “<bdi>{clip(replaced, 80)}</bdi>”
              </>
            )}
          </Link>{" "}
          {suggested && (
            <button
              type="button"
              disabled={busy}
              onClick={() => run(editMemoryAction(id, {}), onUndone)}
              className="mx-1 underline underline-offset-2 hover:text-ink"
            >
              Share
            </button>
          )}
          <button
            type="button"
            disabled={busy}
            onClick={() => run(suggested ? forgetMemoryAction(id, "keep") : undoMemoryAction(id), onUndone)}
            className="ms-1 underline underline-offset-2 hover:text-ink"
          >
            {suggested ? "Discard" : "Undo"}
          </button>
        </span>
      </p>
      <Problem>{error}</Problem>
    </div>
  );
}
