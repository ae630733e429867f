"use client";

import { Pencil } from "lucide-react";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { returnToComposer } from "@/components/shell/shortcuts";
import { Button, IconButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Problem } from "@/components/ui/field";
import { isComposing, sends } from "@/components/ui/keys";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import { LIMITS, MESSAGE_TOO_LONG } from "@/lib/limits";
import type { MessageView } from "@/lib/runs/views";
import { useMessageActions } from "./message-actions";
import { Versions } from "./versions";

/** Longer than this, a message is folded. */
const isLong = (text: string): boolean => text.length > 1_200 || text.split("\n", 16).length > 15;

export function Bubble({
  id,
  text,
  speaker,
  linked,
}: {
  id?: string;
  text: string;
  speaker?: string;
  linked?: boolean;
}): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const folded = isLong(text) && !unfolded && !linked;
  return (
    <article
      id={id}
      tabIndex={-1}
      aria-label={speaker ?? "You"}
      className={`max-w-[85%] scroll-mt-8 self-end rounded-2xl px-4 py-2.5 text-[0.9375rem] leading-6 outline-none ${linked ? "bg-tint" : "bg-ink/6"}`}
    >
      {speaker && <bdi className="block text-xs font-medium text-muted">{speaker}</bdi>}
      <p
        dir="auto"
        className={`wrap-break-word whitespace-pre-wrap [unicode-bidi:plaintext] ${folded ? "line-clamp-10" : ""}`}
      >
        {text}
      </p>
      {isLong(text) && !linked && (
        <button
          type="button"
          aria-expanded={unfolded}
          className="mt-1 text-sm font-medium text-muted hover:text-ink"
          onClick={() => setUnfolded(!unfolded)}
        >
          {unfolded ? "Show less" : "Show all"}
        </button>
      )}
    </article>
  );
}

const draftKeyOf = ({ id }: Pick<MessageView, "id">): string => `${id} edit`;

function Editor({ message, onClose }: { message: MessageView; onClose(sent?: boolean): void }): ReactNode {
  const { edit, temporary, drafts } = useMessageActions();
  const [text, setText] = useState(() => drafts.get(draftKeyOf(message)) || message.text);
  const change = (changed: string): void => {
    drafts.set(draftKeyOf(message), changed === message.text ? "" : changed, { temporary });
    setText(changed);
  };
  useLeaveWarning(temporary && text !== message.text);
  const [busy, setBusy] = useState(false);
  const tooLong = text.trim().length > LIMITS.messageCharacters;
  const blocked = busy || tooLong || !text.trim();
  const send = async (): Promise<void> => {
    if (blocked) return;
    setBusy(true);
    if (await edit(message.id, text)) onClose(true);
    else setBusy(false);
  };
  return (
    <div id={message.id} className="mb-6 w-full rounded-2xl border border-muted bg-card p-2">
      <textarea
        aria-label="Edit your message"
        dir="auto"
        // biome-ignore lint/a11y/noAutofocus: it opens because the person asked to write in it
        autoFocus
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={({ target }) => change(target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape" && !isComposing(event)) onClose();
          if (!sends(event)) return;
          event.preventDefault();
          void send();
        }}
        className="field-sizing-content max-h-80 w-full resize-none px-2 py-1 text-base outline-none"
      />
      <div className="flex items-center gap-1.5">
        <p className="me-auto px-2 text-xs text-muted">The earlier version is kept.</p>
        <Button look="quiet" onClick={() => onClose()}>
          Cancel
        </Button>
        <Button look="primary" disabled={blocked} onClick={send}>
          Send edit
        </Button>
      </div>
      <Problem>{tooLong && MESSAGE_TOO_LONG}</Problem>
    </div>
  );
}

export const Question = memo(function Question({
  message,
  linked,
}: {
  message: MessageView;
  linked: boolean;
}): ReactNode {
  const { id, text, speaker } = message;
  const [editing, setEditing] = useState(false);
  const { drafts } = useMessageActions();
  // An edit that a reload cut off goes on.
  useEffect(() => setEditing(Boolean(drafts.get(draftKeyOf({ id })))), [drafts, id]);
  const pencil = useRef<HTMLButtonElement>(null);
  const fromPencil = useRef(false);
  const open = (): void => {
    fromPencil.current = document.activeElement === pencil.current;
    setEditing(true);
  };
  const close = (sent?: boolean): void => {
    drafts.set(draftKeyOf(message), "");
    flushSync(() => setEditing(false));
    if (fromPencil.current && !sent) pencil.current?.focus({ preventScroll: true });
    else returnToComposer();
  };
  if (editing) return <Editor message={message} onClose={close} />;
  return (
    <div className="group flex flex-col">
      <Bubble {...{ id, text, linked }} speaker={message.check ? "Your draft, to check" : speaker} />
      <div className="-me-1 flex justify-end">
        <div className="flex opacity-0 group-hover:opacity-100 has-focus-visible:opacity-100 pointer-coarse:opacity-100">
          <CopyButton label="Copy your message" text={() => text} />
          <IconButton ref={pencil} icon={Pencil} label="Edit" data-edits aria-expanded={false} onClick={open} />
        </div>
        <Versions message={message} />
      </div>
    </div>
  );
});
