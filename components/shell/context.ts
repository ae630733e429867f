import { createContext, use } from "react";
import type { Uploads } from "@/components/documents/use-uploads";
import type { ProfileName } from "@/lib/access/profiles";
import type { ThreadName } from "@/lib/threads/threads";

/** What outlives a move from one page to another. */
export interface ShellState {
  profile: ProfileName;
  /** For the whole profile. */
  memoryPaused: boolean;
  threads: ThreadName[];
  /** Offers Undo for a thread that has just been deleted. */
  offerUndo(thread: ThreadName): void;
  refreshThreads(): Promise<void>;
  uploads: Uploads;
  /** Unsent text, by thread id. The new-thread page has the empty id. */
  drafts: Map<string, string>;
}

export const ShellContext = createContext<ShellState | undefined>(undefined);

export function useShell(): ShellState {
  const shell = use(ShellContext);
  if (!shell) throw new Error("This component belongs inside the shell.");
  return shell;
}
