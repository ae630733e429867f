import type { Fragment } from "postgres";
import { settleAbandoned } from "@/lib/chat/runs/store";
import { asActor, asServer, type Transaction } from "@/lib/db/client";
import { enqueue, idsInQueue, type Task } from "@/lib/db/jobs";
import { lacksVector } from "@/lib/memory/recall/indexing";
import { recallable } from "@/lib/memory/recall/recallable";
import { embeddingModel } from "@/lib/models/embedder";
import { readThread } from "@/lib/threads/threads";
import { expired } from "./retention";

interface Owed {
  id: string;
  profileId: string;
}

async function removeLeftovers(tx: Transaction): Promise<void> {
  await tx`
    delete from documents
    where (status = 'uploading' and updated_at < now() - interval '2 minutes') or (status = 'failed' and updated_at < now() - interval '1 hour')`;
  // Events repeat an answer's text, and are of use only to someone who is still following its run.
  await tx`
    delete from run_events e using runs r
    where r.id = e.run_id and r.status <> 'running' and r.lease_until < now() - interval '1 minute'`;
}

async function findOwedWork(tx: Transaction): Promise<[Task, Owed[]][]> {
  const model = embeddingModel() ?? null;
  const documents = () => tx`select id, uploader_id as profile_id from documents where uploader_id is not null`;
  const spaces = (model: string) => tx<Owed[]>`
    select id, owner_id as profile_id from spaces where kind = 'personal' and id in (
      select space_id from ${recallable(tx, "memory")} items where ${lacksVector(tx, "memory", model)}
      union select space_id from ${recallable(tx, "message")} items where ${lacksVector(tx, "message", model)})`;
  const profiles = (ids: Fragment) => tx<Owed[]>`select id, id as profile_id from profiles where id in (${ids})`;
  const owed: [Task, Owed[]][] = [
    ["read-document", await tx<Owed[]>`${documents()} and status = 'reading' and pages is null`],
    ["recognise-document", await tx<Owed[]>`${documents()} and scanned_pages <> '{}'`],
    [
      "embed-document",
      await tx<Owed[]>`${documents()} and scanned_pages = '{}'
        and (status = 'searchable' or (status = 'ready' and coalesce(embedded_with, '') <> ${model}))`,
    ],
    ["embed-recall", model ? await spaces(model) : []],
    ["link-memories", await profiles(tx`select space_id from memories where not linked`)],
    ["extract-imported", await profiles(tx`select profile_id from messages where awaits_extraction`)],
    ["apply-retention", await profiles(tx`select profile_id from ${expired(tx)} due`)],
    ["remove-thread", await tx<Owed[]>`select id, profile_id from threads where deleted_at is not null`],
  ];
  for (const entry of owed) {
    const queued = await idsInQueue(tx, entry[0]);
    entry[1] = entry[1].filter(({ id }) => !queued.has(id));
  }
  return owed;
}

/** Otherwise a killed run's memories and title would wait until someone opened its thread. */
async function settleDeadRuns(): Promise<void> {
  const dead = await asServer(
    (tx) => tx<Owed[]>`
    select thread_id as id, profile_id from runs where status = 'running' and lease_until < now() - interval '1 minute'
      and thread_id not in (select id from threads where deleted_at is not null)`,
  );
  for (const { id, profileId } of dead) {
    await asActor({ profileId }, async (tx) =>
      settleAbandoned(tx, { profileId }, (await readThread(tx, id, { lock: true })).id),
    );
  }
}

/** Clears what crashes leave behind, and queues work that is owed: after an outage, or a change of embedder. */
export async function sweep(): Promise<void> {
  await asServer(removeLeftovers);
  await settleDeadRuns();
  for (const [task, items] of await asServer(findOwedWork)) {
    for (const { id, profileId } of items) await asActor({ profileId }, (tx) => enqueue(tx, { profileId }, task, id));
  }
}
