"use client";

import { Pencil, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { editMemoryAction, forgetMemoryAction } from "@/app/actions/memories";
import { Button, IconButton } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { InlineEdit, Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { LIMITS } from "@/lib/limits";
import type { Memory } from "@/lib/memory/memories";

export function MemoryRow({ memory, onChange }: { memory: Memory; onChange(memories: Memory[]): void }): ReactNode {
  const { id, content, status, source, validFrom } = memory;
  const { run, error } = useAction();
  const [mode, setMode] = useState<"editing" | "forgetting">();
  const save = (changed?: string): void => {
    setMode(undefined);
    if (changed) void run(editMemoryAction(id, changed), onChange);
  };

  return (
    <li id={id} className="flex items-start gap-1 py-3 target:bg-tint">
      <div className="min-w-0 flex-1">
        {mode === "editing" ? (
          <InlineEdit label="Memory" value={content} maxLength={LIMITS.memoryCharacters} onDone={save} />
        ) : (
          <p
            dir="auto"
            className={`font-serif text-[1.0625rem] wrap-break-word ${status === "superseded" ? "text-muted" : ""}`}
          >
            {content}
          </p>
        )}
        <p className="mt-1 text-xs text-muted">
          <time dateTime={validFrom.toISOString()} suppressHydrationWarning>
            {validFrom.toLocaleDateString(undefined, { dateStyle: "medium" })}
          </time>
          {source && (
            <>
              {" "}
              ·{" "}
              <Link
                href={`/t/${source.threadId}#${source.messageId}`}
                prefetch={false}
                className="underline underline-offset-2 hover:text-ink"
              >
                Where you said it
              </Link>
            </>
          )}
        </p>
        <Problem>{error}</Problem>
      </div>
      {status === "review" && <Button onClick={() => save(content)}>Keep</Button>}
      {status !== "superseded" && <IconButton icon={Pencil} label="Edit" onClick={() => setMode("editing")} />}
      <IconButton icon={Trash2} label="Forget" onClick={() => setMode("forgetting")} />
      {mode === "forgetting" && (
        <Confirm
          title="Forget this?"
          verb="Forget"
          onConfirm={() => run(forgetMemoryAction(id), onChange)}
          onClose={() => setMode(undefined)}
        >
          “{content}” and its earlier versions will be deleted. The messages that it came from stay in their threads,
          but are never used again.
        </Confirm>
      )}
    </li>
  );
}
