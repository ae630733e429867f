"use client";

import { type ReactNode, useEffect, useState } from "react";
import { restoreThreadAction } from "@/app/actions/threads";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import { LIMITS } from "@/lib/limits";
import type { ThreadMemories } from "@/lib/memory/thread-memories";
import type { ThreadName } from "@/lib/threads/threads";

interface Props {
  thread: ThreadName;
  onDelete(memories: "keep" | "forget"): void;
  onClose(): void;
}

export function DeleteThreadDialog({ thread: { id, title }, onDelete, onClose }: Props): ReactNode {
  const [{ onlyHere }] = useResource<Pick<ThreadMemories, "onlyHere">>(
    `/api/v1/threads/${id}/memories`,
    { onlyHere: [] },
    () => undefined,
  );
  const [forgetting, setForgetting] = useState(false);
  const choice = onlyHere.length > 0 && (
    <>
      <Checkbox checked={forgetting} onChange={({ target }) => setForgetting(target.checked)}>
        Also forget what was remembered from it
      </Checkbox>
      <ul className="ms-6.5 mt-2 max-h-32 overflow-y-auto font-serif text-muted">
        {onlyHere.map((memory) => (
          <li key={memory.id} dir="auto" className="truncate">
            {memory.content}
          </li>
        ))}
      </ul>
    </>
  );
  return (
    <Confirm
      title="Delete this thread?"
      verb="Delete"
      choice={choice}
      onConfirm={() => onDelete(forgetting ? "forget" : "keep")}
      onClose={onClose}
    >
      You will have {LIMITS.undoSeconds} seconds to undo it. Then “{title}” and its messages are gone for good. Its PDFs
      stay in Documents.
    </Confirm>
  );
}

/** Offers Undo for a thread that has just been deleted, for as long as that works. */
export function UndoDeletion({ thread, onOver }: { thread: ThreadName; onOver(id: string): void }): ReactNode {
  const { run, busy, error } = useAction();
  useEffect(() => {
    const timer = setTimeout(onOver, LIMITS.undoSeconds * 1000, thread.id);
    return () => clearTimeout(timer);
  }, [thread.id, onOver]);
  return (
    <div className="flex max-w-[min(24rem,92vw)] items-center gap-3 rounded-xl border bg-card py-2 ps-4 pe-2 shadow-lg">
      <p className={error ? "" : "truncate"}>
        {error ?? (
          <>
            Deleted “<bdi>{thread.title}</bdi>”
          </>
        )}
      </p>
      <Button disabled={busy} onClick={() => run(restoreThreadAction(thread.id), () => onOver(thread.id))}>
        Undo
      </Button>
    </div>
  );
}
