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

/** The pictures that a message is about, though no word of theirs may match it: those that came with it, or all if there is nothing else and it asks to look. */
export function picturesMeant<Attached extends Document>(
  documents: Attached[],
  background: Background,
  { classification }: Request,
): Attached[] {
  const pictures = documents.filter((document) => document.view === "picture");
  const fresh = attachedJustNow(pictures, background);
  if (fresh.length || !pictures.length) return fresh;
  return pictures.length === documents.length && classification.figure >= LIKELY_FIGURE.toSay ? pictures : [];
}
