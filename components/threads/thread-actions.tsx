"use client";

import { Archive, ArchiveRestore, Download, Pin, PinOff, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { deleteThreadAction, restoreThreadAction, updateThreadAction } from "@/app/actions/threads";
import type { Drafts } from "@/components/chat/drafts";
import type { MenuItem } from "@/components/ui/menu";
import { useToast } from "@/components/ui/toasts";
import { settle } from "@/components/ui/use-action";
import { LIMITS } from "@/lib/limits";
import type { Thread, ThreadChanges } from "@/lib/threads/threads";
import { announceChange } from "./changes";
import { DeleteThreadDialog } from "./delete-thread";

export type Subject = Pick<Thread, "id" | "title" | "pinned" | "archived"> & { temporary?: boolean };

/** What can be done to a thread, the same from its row, its header and the palette. */
export interface ThreadActions {
  /** Resolves to whether it worked, and says so itself if it did not. */
  change(id: string, changes: ThreadChanges): Promise<boolean>;
  itemsFor(thread: Subject): MenuItem[];
}

const Context = createContext<ThreadActions | undefined>(undefined);

export function useThreadActions(): ThreadActions {
  const actions = use(Context);
  if (!actions) throw new Error("This component belongs inside the shell.");
  return actions;
}

function download(href: string): void {
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

export function ThreadActionsProvider({ drafts, children }: { drafts: Drafts; children: ReactNode }): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const [deleting, setDeleting] = useState<Subject>();

  const actions = useMemo((): ThreadActions => {
    const change: ThreadActions["change"] = async (id, changes) => {
      const { error } = await settle(updateThreadAction(id, changes));
      if (error) toast({ text: error.message });
      announceChange(id);
      return !error;
    };
    const archive = async ({ id, title, pinned }: Subject): Promise<void> => {
      if (await change(id, { archived: true }))
        toast({ text: "Archived", name: title, undo: () => change(id, { archived: false, pinned }) });
    };
    const itemsFor = (thread: Subject): MenuItem[] => {
      const { id, pinned, archived, temporary } = thread;
      const exporting = {
        label: "Export as Markdown",
        icon: Download,
        onSelect: () => download(`/api/v1/threads/${id}/export`),
      };
      if (temporary) return [exporting];
      return [
        {
          label: pinned ? "Unpin" : "Pin",
          icon: pinned ? PinOff : Pin,
          onSelect: () => change(id, { pinned: !pinned }),
        },
        archived
          ? { label: "Unarchive", icon: ArchiveRestore, onSelect: () => change(id, { archived: false }) }
          : { label: "Archive", icon: Archive, onSelect: () => archive(thread) },
        exporting,
        { label: "Delete", icon: Trash2, onSelect: () => setDeleting(thread) },
      ];
    };
    return { change, itemsFor };
  }, [toast]);

  const remove = async ({ id, title }: Subject, memories: "keep" | "forget"): Promise<void> => {
    const { error } = await settle(deleteThreadAction(id, memories));
    if (error) return toast({ text: error.message });
    const draft = drafts.get(id);
    drafts.set(id, "");
    const undo = async (): Promise<void> => {
      const restored = await settle(restoreThreadAction(id));
      if (restored.error) return toast({ text: restored.error.message });
      drafts.set(id, draft);
      announceChange(id);
    };
    toast({ text: "Deleted", name: title, undo, seconds: LIMITS.undoSeconds });
    if (location.pathname === `/t/${id}`) router.replace("/");
    announceChange(id);
  };

  return (
    <Context value={actions}>
      {children}
      {deleting && (
        <DeleteThreadDialog
          thread={deleting}
          onDelete={(memories) => remove(deleting, memories)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </Context>
  );
}
