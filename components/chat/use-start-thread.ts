import { useRouter } from "next/navigation";
import { attachDocumentAction } from "@/app/actions/documents";
import { createThreadAction } from "@/app/actions/threads";
import { useShell } from "@/components/shell/context";
import { useAction } from "@/components/ui/use-action";

export interface StartThread {
  error: string | undefined;
  withMessage(text: string): Promise<boolean>;
  withFiles(files: File[]): void;
  withDocument(id: string): void;
}

/** The ways in which a thread begins. Each ends on the thread's own page, with the unsent text carried over. */
export function useStartThread(memoryPaused = false): StartThread {
  const { uploads, drafts, refreshThreads } = useShell();
  const router = useRouter();
  const { run, error } = useAction();
  const open = (id: string): void => {
    drafts.set(id, drafts.get("") ?? "");
    drafts.delete("");
    void refreshThreads();
    router.push(`/t/${id}`);
  };
  return {
    error,
    withMessage: (text) => run(createThreadAction(text, memoryPaused), ({ id }) => open(id)),
    withFiles: (files) =>
      run(createThreadAction(undefined, memoryPaused), ({ id }) => {
        uploads.start(id, files);
        open(id);
      }),
    withDocument: (documentId) =>
      run(createThreadAction(undefined, memoryPaused), ({ id }) =>
        run(attachDocumentAction(id, documentId), () => open(id)),
      ),
  };
}
