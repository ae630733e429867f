import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import { useShell } from "@/components/shell/context";

export interface DraftOptions {
  draftKey: string;
  temporary: boolean;
  /** The person's last message in the thread, by which a send that was cut off is known to have arrived. */
  lastSent?: string;
}

export interface Draft {
  text: string;
  edit(text: string): void;
  /** Empties the box, and puts its text back unless `deliver` resolves to true. */
  send(deliver: (text: string, idempotencyKey: string) => Promise<boolean>): Promise<void>;
}

export function useDraft(
  box: RefObject<HTMLTextAreaElement | null>,
  { draftKey, temporary, lastSent }: DraftOptions,
): Draft {
  const { drafts } = useShell();
  const [text, setText] = useState("");
  const edit = (value: string): void => {
    drafts.set(draftKey, value, { temporary });
    setText(value);
  };
  const restore = useEffectEvent(() => {
    drafts.recover(draftKey, lastSent);
    // The box takes typing before the page has come alive.
    const [kept, typed = ""] = [drafts.get(draftKey), box.current?.value];
    edit(typed.startsWith(kept) ? typed : `${kept}${typed}`);
  });
  useEffect(() => {
    restore();
    return drafts.watch(draftKey, () => setText(drafts.get(draftKey)));
  }, [drafts, draftKey]);
  const send: Draft["send"] = (deliver) => {
    edit("");
    return drafts.whileSending(draftKey, text, { temporary }, () =>
      deliver(text, drafts.idempotencyKey(draftKey, text, { temporary })),
    );
  };
  return { text, edit, send };
}
