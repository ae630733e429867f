import type { Task, TaskHandler } from "@/lib/db/jobs";
import { embedDocument } from "@/lib/documents/embed-passages";
import { ingestDocument, recogniseDocument } from "@/lib/documents/ingest";
import { extractImported, extractMemories } from "@/lib/memory/extract";
import { linkMemories } from "@/lib/memory/keeper";
import { embedRecallable } from "@/lib/memory/recall/indexing";
import { titleThread } from "@/lib/threads/titles";
import { summariseThread } from "@/lib/threads/window";
import { removeDeletedThread } from "./erasure";
import { applyRetention } from "./retention";

export const HANDLERS: Record<Task, TaskHandler> = {
  "read-document": ingestDocument,
  "recognise-document": recogniseDocument,
  "embed-document": embedDocument,
  "embed-recall": embedRecallable,
  "extract-memories": extractMemories,
  "extract-imported": extractImported,
  "link-memories": linkMemories,
  "remove-thread": removeDeletedThread,
  "apply-retention": applyRetention,
  "title-thread": titleThread,
  "summarise-thread": summariseThread,
};
