"use client";

import { ArrowUp, Mic, Square } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { AttachMenu, type AttachProps } from "@/components/documents/attach-menu";
import { ModelNotice } from "@/components/models/model-notice";
import { type Choosing, CurrentModel } from "@/components/models/model-picker";
import { useModelStatus } from "@/components/models/use-model-status";
import { returnToComposer } from "@/components/shell/shortcuts";
import { Button, IconButton } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { isComposing, sends } from "@/components/ui/keys";
import { onDemand } from "@/components/ui/on-demand";
import { LIMITS, MESSAGE_TOO_LONG } from "@/lib/limits";
import { DropZone } from "./drop-zone";
import { type DraftOptions, useDraft } from "./use-draft";

interface Props extends AttachProps, Required<Choosing>, DraftOptions {
  error: string | undefined;
  /** Resolves to whether the message was stored. If it was not, its text comes back. */
  onSend(text: string, idempotencyKey: string, check?: boolean): Promise<boolean>;
  /** Given while an answer is being written. */
  onStop?: () => void;
  onEditLast?: () => void;
  /** Scrolls the thread by a number of screens. */
  onPage?: (pages: number) => void;
}

const Dictation = onDemand(() => import("./dictation"));

/** Stop takes the place of Send, where the second click of a double click would land. */
const DOUBLE_CLICK_MS = 600;

export function Composer({ error, onSend, onStop, onEditLast, onPage, choice, onChoose, ...props }: Props): ReactNode {
  const { draftKey, temporary, lastSent, ...attach } = props;
  const watched = useModelStatus(choice);
  const box = useRef<HTMLTextAreaElement>(null);
  const { text, edit, ...draft } = useDraft(box, { draftKey, temporary, lastSent });
  const tooLong = text.trim().length > LIMITS.messageCharacters;
  const clickedAt = useRef(Number.NEGATIVE_INFINITY);
  const [dictating, setDictating] = useState(false);
  useEffect(returnToComposer, []);

  const send = (): void => {
    if (text.trim() && !tooLong) void draft.send(onSend);
  };
  const check = (): void => {
    void draft.send((written, key) => onSend(written, key, true));
    returnToComposer();
  };
  const clicking =
    (action: () => void) =>
    ({ timeStamp }: MouseEvent): void => {
      if (timeStamp - clickedAt.current > DOUBLE_CLICK_MS || action === send) action();
      clickedAt.current = timeStamp;
      returnToComposer();
    };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    const turn = (pages: number) => onPage && (() => onPage(pages));
    const keys = { ArrowUp: text ? undefined : onEditLast, Escape: onStop, PageUp: turn(-1), PageDown: turn(1) };
    const action = sends(event) ? send : !event.shiftKey && keys[event.key as keyof typeof keys];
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
          className="field-sizing-content block max-h-[min(14rem,30dvh)] w-full resize-none px-2 pt-1 pb-2 text-base outline-none"
        />
        {dictating && <Dictation text={text} edit={edit} onClose={() => setDictating(false)} />}
        <div className="flex items-center gap-1">
          <AttachMenu {...attach} />
          <CurrentModel look="quiet" status={watched.status} choice={choice} onChoose={onChoose} />
          <span className="flex-1" />
          {attach.attachedIds.length > 0 && text.trim() && (
            <Button
              look="quiet"
              title="Mark each sentence of this text against the documents"
              disabled={tooLong}
              className="shrink-0 font-normal"
              onClick={check}
            >
              Check this
            </Button>
          )}
          <IconButton icon={Mic} label="Dictate" disabled={dictating} onClick={() => setDictating(true)} />
          {onStop && (
            <IconButton
              icon={Square}
              label="Stop"
              look="plain"
              className="*:size-3 *:fill-current"
              onClick={clicking(onStop)}
            />
          )}
          {(!onStop || text) && (
            <IconButton
              icon={ArrowUp}
              label="Send"
              look="primary"
              disabled={!text.trim() || tooLong}
              onClick={clicking(send)}
            />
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
