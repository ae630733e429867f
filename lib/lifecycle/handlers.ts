import type { Task, TaskHandler } from "@/lib/db/jobs";
import { embedDocument } from "@/lib/documents/embed-passages";
import { ingestDocument, recogniseDocument } from "@/lib/documents/ingest";
import { extractMemories } from "@/lib/memory/extract";
import { embedRecallable } from "@/lib/memory/recallable";
import { titleThread } from "@/lib/threads/titles";
import { summariseThread } from "@/lib/threads/window";

export const HANDLERS: Record<Task, TaskHandler> = {
  "read-document": ingestDocument,
  "recognise-document": recogniseDocument,
  "embed-document": embedDocument,
  "embed-recall": embedRecallable,
  "extract-memories": extractMemories,
  "title-thread": titleThread,
  "summarise-thread": summariseThread,
};
