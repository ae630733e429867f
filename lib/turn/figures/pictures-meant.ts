import type { Document } from "@/lib/documents/documents";
import { LIKELY_FIGURE } from "@/lib/turn/understand/figures";
import type { Request } from "@/lib/turn/understand/request";
import type { Background } from "../background";

/** Those of a thread's documents that came with this message: since the one before it. */
export function attachedJustNow<Attached extends Document>(
  documents: Attached[],
  { conversation }: Background,
): Attached[] {
  const before = conversation.messages.findLast(({ role }) => role === "user")?.createdAt;
  return documents.filter(({ attachedAt }) => attachedAt && (!before || attachedAt > before));
}

/**
 * The pictures that a message is about, though no word of theirs may match it: those that came with it, or all if it
 * asks to look. Beside other files, it may be about any of them.
 */
export function picturesMeant<Attached extends Document>(
  documents: Attached[],
  background: Background,
  { classification }: Request,
): Attached[] {
  const fresh = attachedJustNow(documents, background);
  const meant = fresh.length || classification.figure < LIKELY_FIGURE.toSay ? fresh : documents;
  return meant.every(({ view }) => view === "picture") ? meant : [];
}
