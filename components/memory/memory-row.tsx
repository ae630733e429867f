"use client";

import { Pencil, Pin, Trash2, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { editMemoryAction, forgetMemoryAction } from "@/app/actions/memories";
import { useSharing } from "@/components/spaces/use-sharing";
import { Button, IconButton } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { useAction } from "@/components/ui/use-action";
import { When } from "@/components/ui/when";
import type { Memory } from "@/lib/memory/memories";
import { ForgetDialog } from "./forget-dialog";
import { KIND_LABELS } from "./labels";
import { MemoryDetails, SourceLink } from "./memory-details";
import { MemoryForm } from "./memory-form";
import MemoryMedia from "./memory-media";

export function MemoryRow({
  memory,
  startsOpen = false,
  onChange,
}: {
  memory: Memory;
  startsOpen?: boolean;
  onChange(): void;
}): ReactNode {
  const { id, content, kind, status, pinned, challenged, replaces, source, validFrom, validTo, usedAt, shared } =
    memory;
  const { writable, items } = useSharing("memory", memory);
  const { run, error } = useAction();
  const [mode, setMode] = useState<"editing" | "forgetting">();
  const [open, setOpen] = useState(startsOpen);
  const edit = (changes: object): Promise<boolean> => run(editMemoryAction(id, changes), onChange);
  const forget = (messages: "keep" | "delete", copies?: "keep" | "forget"): Promise<boolean> =>
    run(forgetMemoryAction(id, messages, copies), onChange);

  if (mode === "editing")
    return (
      <li className="py-3">
        <MemoryForm
          memory={memory}
          save={(changes) => editMemoryAction(id, changes)}
          onDone={(saved) => {
            setMode(undefined);
            if (saved) onChange();
          }}
        />
      </li>
    );
  return (
    <li className="py-3">
      <div className="flex flex-wrap items-start justify-end gap-1">
        <div className="min-w-0 flex-1 basis-52">
          <p dir="auto" className={`font-serif text-[1.0625rem] wrap-break-word ${validTo ? "text-muted" : ""}`}>
            {content}
          </p>
          {memory.media && <MemoryMedia media={memory.media} />}
          {memory.fields.transcript && (
            <p dir="auto" className="mt-1 line-clamp-2 text-muted">
              {memory.fields.transcript}
            </p>
          )}
          {challenged && <p className="mt-1 text-accent">A model suggests forgetting this.</p>}
          {replaces && <p className="mt-1 wrap-break-word text-muted">It would replace “{replaces}”</p>}
          <p className="mt-1 flex flex-wrap gap-x-1.5 text-xs text-muted *:not-last:after:ms-1.5 *:not-last:after:content-['·']">
            {shared && (
              <span>
                <bdi>{shared.space}</bdi>, by <bdi>{shared.author ?? "a former member"}</bdi>
              </span>
            )}
            <span>{KIND_LABELS[kind]}</span>
            <span>
              <When at={validFrom} />
              {validTo && (
                <>
                  {" "}
                  to <When at={validTo} />
                </>
              )}
            </span>
            {status !== "review" && (
              <span>
                {usedAt ? (
                  <>
                    Last used <When at={usedAt} />
                  </>
                ) : (
                  "Not used yet"
                )}
              </span>
            )}
            {source && (
              <span>
                <SourceLink source={source} />
              </span>
            )}
            <button
              type="button"
              aria-expanded={open}
              onClick={() => setOpen(!open)}
              className="underline underline-offset-2 hover:text-ink"
            >
              Details
            </button>
          </p>
        </div>
        {status === "current" && items.length > 0 && (
          <Menu trigger={<IconButton icon={Users} label="Share" />} items={items} />
        )}
        {writable && (
          <>
            {(status === "review" || challenged) && (
              <Button onClick={() => edit({})}>{shared && !challenged ? "Share" : "Keep"}</Button>
            )}
            {status === "current" && (
              <IconButton
                icon={Pin}
                label={pinned ? "Unpin" : "Pin"}
                className={pinned ? "text-accent! *:fill-current" : ""}
                onClick={() => edit({ pinned: !pinned })}
              />
            )}
            {status !== "superseded" && <IconButton icon={Pencil} label="Edit" onClick={() => setMode("editing")} />}
            {status === "review" ? (
              <IconButton icon={Trash2} label="Discard" onClick={() => forget("keep")} />
            ) : (
              <IconButton icon={Trash2} label="Forget" onClick={() => setMode("forgetting")} />
            )}
          </>
        )}
      </div>
      <Problem>{error}</Problem>
      {open && <MemoryDetails key={content} memory={memory} />}
      {mode === "forgetting" && <ForgetDialog memory={memory} onForget={forget} onClose={() => setMode(undefined)} />}
    </li>
  );
}
