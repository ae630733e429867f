"use client";

import { Archive, ArchiveRestore, Download, Pin, PinOff, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useEffectEvent, useMemo, useState } from "react";
import { deleteThreadAction, restoreThreadAction, updateThreadAction } from "@/app/actions/threads";
import type { Drafts } from "@/components/chat/drafts";
import type { MenuItem } from "@/components/ui/menu";
import { tabList } from "@/components/ui/tab-storage";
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

/** Kept for as long as it can be undone, so that a reload does not take the Undo away. */
type Deletion = Pick<Subject, "id" | "title"> & { draft: string; until: number };

export function ThreadActionsProvider({
  profileId,
  drafts,
  children,
}: {
  profileId: string;
  drafts: Drafts;
  children: ReactNode;
}): ReactNode {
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

  const offerUndo = ({ id, title, draft, until }: Deletion): void => {
    const undo = async (): Promise<void> => {
      deletions.write(deletions.read().filter((each) => each.id !== id));
      const restored = await settle(restoreThreadAction(id));
      if (restored.error) return toast({ text: restored.error.message });
      drafts.set(id, draft);
      announceChange(id);
    };
    toast({ text: "Deleted", name: title, undo, seconds: (until - Date.now()) / 1_000 });
    setTimeout(() => deletions.write(undoable()), until - Date.now() + 100);
  };
  const deletions = tabList<Deletion>(`deleted:${profileId}`);
  const undoable = (): Deletion[] => deletions.read().filter(({ until }) => until > Date.now());
  const offerAgain = useEffectEvent(() => {
    deletions.write(undoable());
    for (const deletion of undoable()) offerUndo(deletion);
  });
  useEffect(() => offerAgain(), []);

  const remove = async ({ id, title }: Subject, memories: "keep" | "forget"): Promise<void> => {
    const { error } = await settle(deleteThreadAction(id, memories));
    if (error) return toast({ text: error.message });
    const deletion = { id, title, draft: drafts.get(id), until: Date.now() + LIMITS.undoSeconds * 1_000 };
    drafts.set(id, "");
    deletions.write([...undoable(), deletion]);
    offerUndo(deletion);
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
