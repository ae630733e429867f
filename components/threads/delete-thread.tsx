"use client";

import { type ReactNode, useState } from "react";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox } from "@/components/ui/field";
import { useResource } from "@/components/ui/use-resource";
import { LIMITS } from "@/lib/limits";
import type { ThreadMemories } from "@/lib/memory/thread-memories";
import type { ThreadName } from "@/lib/threads/threads";

interface Props {
  thread: Pick<ThreadName, "id" | "title">;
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
      You will have {LIMITS.undoSeconds} seconds to undo it. Then “<bdi>{title}</bdi>” and its messages are gone for
      good. Its documents stay in Documents.
    </Confirm>
  );
}
