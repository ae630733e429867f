"use client";

import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { AttachMenu, type AttachProps } from "@/components/documents/attach-menu";
import { ModelNotice } from "@/components/settings/model-notice";
import { useShell } from "@/components/shell/context";
import { IconButton } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { LIMITS, MESSAGE_TOO_LONG } from "@/lib/limits";
import { DropZone } from "./drop-zone";

interface Props extends AttachProps {
  draftKey: string;
  error: string | undefined;
  /** Resolves to whether the message was stored. If it was not, its text comes back. */
  onSend(text: string): Promise<boolean>;
  /** Given while an answer is being written. */
  onStop?: () => void;
}

export function Composer({ draftKey, error, onSend, onStop, ...attach }: Props): ReactNode {
  const { drafts } = useShell();
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(drafts.get(draftKey) ?? "");
  const tooLong = text.trim().length > LIMITS.messageCharacters;
  const edit = (value: string): void => {
    drafts.set(draftKey, value);
    setText(value);
  };
  useEffect(() => {
    // On a phone, focus would raise the keyboard over the answer.
    if (matchMedia("(pointer: fine)").matches) box.current?.focus();
  }, []);

  const send = async (): Promise<void> => {
    if (!text.trim() || tooLong) return;
    edit("");
    if (!(await onSend(text))) edit([text, drafts.get(draftKey)].filter(Boolean).join("\n"));
  };
  const sendOnEnter = (event: KeyboardEvent): void => {
    // Safari ends a composition before the keydown of the Enter that confirms it, and marks that key as 229.
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    void send();
  };

  return (
    <div>
      <DropZone onFiles={attach.onFiles} />
      <div className="flex items-end gap-1 rounded-2xl border bg-card p-2 shadow-xs focus-within:border-muted">
        <AttachMenu {...attach} />
        <textarea
          ref={box}
          aria-label="Message"
          placeholder={attach.attachedIds.length ? "Ask about your documents" : "Ask anything"}
          dir="auto"
          rows={1}
          value={text}
          onChange={({ target }) => edit(target.value)}
          onKeyDown={sendOnEnter}
          className="field-sizing-content max-h-56 min-w-0 flex-1 resize-none px-1 py-1 text-base outline-none"
        />
        {onStop && <IconButton icon={Square} label="Stop" look="plain" onClick={onStop} />}
        {(!onStop || text) && (
          <IconButton icon={ArrowUp} label="Send" look="primary" disabled={!text.trim() || tooLong} onClick={send} />
        )}
      </div>
      <Problem>{tooLong ? MESSAGE_TOO_LONG : error}</Problem>
      <div className="mt-1.5 px-2 text-center">
        <ModelNotice />
      </div>
    </div>
  );
}
