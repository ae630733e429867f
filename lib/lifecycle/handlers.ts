import type { Task, TaskHandler } from "@/lib/db/jobs";
import { loadStoredSettings } from "@/lib/db/stored-settings";
import { embedDocument } from "@/lib/documents/embed-passages";
import { ingestDocument, recogniseDocument } from "@/lib/documents/ingest";
import { readDelivery } from "@/lib/integrations/webhooks/deliveries";
import { extractByModel, extractImported, extractMemories } from "@/lib/memory/extraction/extract";
import { linkMemories } from "@/lib/memory/keeper";
import { embedRecallable } from "@/lib/memory/recall/indexing";
import { settleForgetting } from "@/lib/memory/undo-forgetting";
import { titleThread } from "@/lib/threads/titles";
import { summariseThread } from "@/lib/threads/window";
import { removeDeletedThread } from "./erasure";
import { applyRetention } from "./retention";

const WORK: Record<Task, TaskHandler> = {
  "read-document": ingestDocument,
  "recognise-document": recogniseDocument,
  "embed-document": embedDocument,
  "embed-recall": embedRecallable,
  "extract-memories": extractMemories,
  "extract-by-model": extractByModel,
  "extract-imported": extractImported,
  "link-memories": linkMemories,
  "remove-thread": removeDeletedThread,
  "settle-forgetting": settleForgetting,
  "apply-retention": applyRetention,
  "read-delivery": readDelivery,
  "title-thread": titleThread,
  "summarise-thread": summariseThread,
};

/** Each job first sees what has changed in Settings, so that none uses a provider that was disconnected. */
export const HANDLERS = Object.fromEntries(
  Object.entries(WORK).map(([task, work]): [string, TaskHandler] => [
    task,
    (actor, id) => loadStoredSettings().then(() => work(actor, id)),
  ]),
) as Record<Task, TaskHandler>;
