"use client";

import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { AttachMenu, type AttachProps } from "@/components/documents/attach-menu";
import { ModelNotice } from "@/components/models/model-notice";
import { type Choosing, CurrentModel } from "@/components/models/model-picker";
import { useModelStatus } from "@/components/models/use-model-status";
import { useShell } from "@/components/shell/context";
import { IconButton } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { isComposing, isTouchOnly, sends } from "@/components/ui/keys";
import { LIMITS, MESSAGE_TOO_LONG } from "@/lib/limits";
import { DropZone } from "./drop-zone";

interface Props extends AttachProps, Required<Choosing> {
  draftKey: string;
  temporary: boolean;
  error: string | undefined;
  /** Resolves to whether the message was stored. If it was not, its text comes back. */
  onSend(text: string): Promise<boolean>;
  /** Given while an answer is being written. */
  onStop?: () => void;
  onEditLast?: () => void;
}

export function Composer({
  draftKey,
  temporary,
  error,
  onSend,
  onStop,
  onEditLast,
  choice,
  onChoose,
  ...attach
}: Props): ReactNode {
  const { drafts } = useShell();
  const watched = useModelStatus(choice);
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState("");
  const tooLong = text.trim().length > LIMITS.messageCharacters;
  const edit = (value: string): void => {
    drafts.set(draftKey, value, { temporary });
    setText(value);
  };
  // On a phone, focus would raise the keyboard over the answer.
  const focus = (): void => void (isTouchOnly() || box.current?.focus());
  // biome-ignore lint/correctness/useExhaustiveDependencies: a composer serves one draft
  useEffect(() => {
    // The box takes typing before the page has come alive.
    const [kept, typed = ""] = [drafts.get(draftKey), box.current?.value];
    edit(typed.startsWith(kept) ? typed : `${kept}${typed}`);
    focus();
  }, []);

  const send = async (): Promise<void> => {
    if (!text.trim() || tooLong) return;
    edit("");
    focus();
    if (!(await onSend(text))) edit([text, drafts.get(draftKey)].filter(Boolean).join("\n"));
  };
  const stop = (): void => {
    onStop?.();
    focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    const editsLast = event.key === "ArrowUp" && !text && onEditLast;
    const stops = event.key === "Escape" && !event.shiftKey && onStop;
    const action = sends(event) ? send : editsLast || stops;
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <div>
      <DropZone onFiles={attach.onFiles} />
      <div
        className={`rounded-2xl border bg-card p-2 shadow-xs focus-within:border-muted ${temporary ? "border-dashed border-muted/60" : ""}`}
      >
        <textarea
          ref={box}
          id="composer"
          aria-label="Message"
          placeholder={attach.attachedIds.length ? "Ask about your documents" : "Ask anything"}
          dir="auto"
          rows={1}
          value={text}
          onChange={({ target }) => edit(target.value)}
          onKeyDown={onKeyDown}
          className="field-sizing-content block max-h-56 w-full resize-none px-2 pt-1 pb-2 text-base outline-none"
        />
        <div className="flex items-center gap-1">
          <AttachMenu {...attach} />
          <CurrentModel look="quiet" status={watched.status} choice={choice} onChoose={onChoose} />
          <span className="flex-1" />
          {onStop && (
            <IconButton icon={Square} label="Stop" look="plain" className="*:size-3 *:fill-current" onClick={stop} />
          )}
          {(!onStop || text) && (
            <IconButton icon={ArrowUp} label="Send" look="primary" disabled={!text.trim() || tooLong} onClick={send} />
          )}
        </div>
      </div>
      <Problem>{tooLong ? MESSAGE_TOO_LONG : error}</Problem>
      <div className="mt-1.5 px-2 text-center text-xs leading-5 text-muted">
        <ModelNotice {...watched} place="chat" />
      </div>
    </div>
  );
}
