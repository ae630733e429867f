import { createContext, use } from "react";
import type { Drafts } from "@/components/chat/drafts";
import type { Uploads } from "@/components/documents/use-uploads";
import type { Subject } from "@/components/threads/thread-actions";
import type { ThreadList } from "@/components/threads/use-thread-list";
import type { ReceivedInvitation } from "@/lib/access/invitations";
import type { ProfileName } from "@/lib/access/profiles";
import type { Space } from "@/lib/access/spaces";

/** What outlives a move from one page to another. */
export interface ShellState {
  profile: ProfileName;
  profiles: ProfileName[];
  /** People sign in, and there are no profiles to choose from. */
  accounts: boolean;
  administrator: boolean;
  spaces: Space[];
  invitations: ReceivedInvitation[];
  /** For the whole profile. */
  memoryPaused: boolean;
  list: ThreadList;
  /** The server's time and time zone, by which threads are grouped until the browser's are known. */
  clock: { now: number; offset: number };
  uploads: Uploads;
  drafts: Drafts;
  /** A thread's page says which thread is open, for the palette. */
  setOpenThread(thread: Subject | undefined): void;
  /** The temporary thread that this tab keeps alive. */
  temporaryId: string | undefined;
  holdTemporary(id: string): void;
  openPalette(): void;
  toggleSidebar(): void;
}

export const ShellContext = createContext<ShellState | undefined>(undefined);

export function useShell(): ShellState {
  const shell = use(ShellContext);
  if (!shell) throw new Error("This component belongs inside the shell.");
  return shell;
}
