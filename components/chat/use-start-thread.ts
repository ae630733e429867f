import { useRouter } from "next/navigation";
import { useEffect, useRef } from "react";
import { attachDocumentAction } from "@/app/actions/documents";
import { createThreadAction, type ThreadOptions } from "@/app/actions/threads";
import { useShell } from "@/components/shell/context";
import { announceChange } from "@/components/threads/changes";
import { useAction } from "@/components/ui/use-action";

export interface StartThread {
  draftKey: string;
  error: string | undefined;
  withMessage(text: string): Promise<boolean>;
  withFiles(files: File[]): void;
  withDocument(id: string): void;
}

/** The ways in which a thread begins. Each ends on the thread's own page, with the unsent text carried over. */
export function useStartThread(options: ThreadOptions = {}): StartThread {
  const { uploads, drafts } = useShell();
  const router = useRouter();
  const { run, error } = useAction();
  const { temporary } = options;
  const draftKey = temporary ? "new temporary" : "new";
  const opening = useRef<string>(undefined);
  // Typing can go on until the thread's page is there, so the text is handed over only as this page goes.
  useEffect(
    () => () => {
      if (!opening.current) return;
      drafts.set(opening.current, drafts.get(draftKey), { temporary });
      drafts.set(draftKey, "", { temporary });
      opening.current = undefined;
    },
    [drafts, draftKey, temporary],
  );
  const open = (id: string): void => {
    opening.current = id;
    announceChange(id);
    router.push(`/t/${id}`);
  };
  return {
    draftKey,
    error,
    withMessage: (text) => run(createThreadAction(text, options), ({ id }) => open(id)),
    withFiles: (files) =>
      run(createThreadAction(undefined, options), ({ id }) => {
        uploads.start(id, files);
        open(id);
      }),
    withDocument: (documentId) =>
      run(createThreadAction(undefined, options), ({ id }) =>
        run(attachDocumentAction(id, documentId), () => open(id)),
      ),
  };
}
