import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { sendAction } from "@/app/actions/chat";
import { attachDocumentAction } from "@/app/actions/documents";
import { createThreadAction, type ThreadOptions } from "@/app/actions/threads";
import { useShell } from "@/components/shell/context";
import { announceChange } from "@/components/threads/changes";
import { useAction } from "@/components/ui/use-action";

export interface StartThread {
  /** The first message, from when it is sent until its thread is open. */
  sent: string | undefined;
  error: string | undefined;
  withMessage(text: string, idempotencyKey: string): Promise<boolean>;
  withFiles(files: File[]): void;
  withDocument(id: string): void;
}

export const draftKeyOf = (temporary = false): string => (temporary ? "new temporary" : "new");

/** The ways in which a thread begins. Each ends on the thread's own page, with the unsent text carried over. */
export function useStartThread(options: ThreadOptions = {}): StartThread {
  const { uploads, drafts } = useShell();
  const router = useRouter();
  const { run, error } = useAction();
  const { temporary } = options;
  const [sent, setSent] = useState<string>();
  const state = useRef<{ thread?: Promise<string | undefined>; opening?: string; left?: boolean }>({}).current;
  useEffect(() => {
    state.left = false;
    // Typing can go on until the thread's page is there, so the text is handed over only as this page goes.
    return () => {
      if (state.opening) drafts.move(draftKeyOf(temporary), state.opening, { temporary });
      Object.assign(state, { left: true, opening: undefined, thread: undefined });
    };
  }, [state, drafts, temporary]);

  /** Whatever else is sent or dropped while the thread is being made goes to that same thread. */
  const create = (text?: string, idempotencyKey?: string): Promise<string | undefined> => {
    let made: string | undefined;
    state.thread ??= run(createThreadAction(text, options, idempotencyKey), ({ id }) => {
      made = id;
    }).then(() => {
      if (!made) state.thread = undefined;
      return made;
    });
    return state.thread;
  };
  const open = (id: string): void => {
    announceChange(id);
    if (state.left) return;
    state.opening = id;
    router.push(`/t/${id}`);
  };
  return {
    sent,
    error,
    async withMessage(text, idempotencyKey) {
      const first = !state.thread;
      if (first) setSent(text);
      const id = await create(text, idempotencyKey);
      if (!id) setSent(undefined);
      if (!id || !(first || (await run(sendAction(id, { text, idempotencyKey }))))) return false;
      open(id);
      return true;
    },
    async withFiles(files) {
      const id = await create();
      if (!id) return;
      uploads.start(id, files);
      open(id);
    },
    async withDocument(documentId) {
      const id = await create();
      if (id) await run(attachDocumentAction(id, documentId), () => open(id));
    },
  };
}
