import type { Fragment } from "postgres";
import { AUDIT_DAYS } from "@/lib/access/audit";
import { asActor, asServer, type Transaction } from "@/lib/db/client";
import { enqueue, idsInQueue, type Task } from "@/lib/db/jobs";
import { loadStoredSettings } from "@/lib/db/stored-settings";
import { wantedModels } from "@/lib/documents/embed-passages";
import { markLocalOnly } from "@/lib/memory/local-only";
import { lacksVector } from "@/lib/memory/recall/indexing";
import { recallable } from "@/lib/memory/recall/recallable";
import { embeddingModel } from "@/lib/models/embedder";
import { settleAbandoned } from "@/lib/runs/store";
import { completeDestinations } from "@/lib/threads/thread-model";
import { readThread } from "@/lib/threads/threads";
import { expired } from "./retention";

interface Owed {
  id: string;
  profileId: string;
}

async function removeLeftovers(tx: Transaction): Promise<void> {
  await tx`
    delete from documents
    where (status = 'uploading' and updated_at < now() - interval '2 minutes') or (status = 'failed' and bytes = 0 and updated_at < now() - interval '1 hour')`;
  // Events repeat an answer's text, and are of use only to someone who is still following its run.
  await tx`
    delete from run_events e using runs r
    where r.id = e.run_id and r.status <> 'running' and r.lease_until < now() - interval '1 minute'`;
  await tx`delete from rate_windows where ends_at < now()`;
  await tx`delete from invitations where expires_at < now()`;
  // By then a browser has dropped their cookies.
  await tx`delete from sessions where ended_at < now() - interval '400 days'`;
  await tx`delete from audit_log where at < now() - make_interval(days => ${AUDIT_DAYS}::int)`;
}

async function findOwedWork(tx: Transaction): Promise<[Task, Owed[]][]> {
  const model = embeddingModel() ?? null;
  // Whoever began a piece of work may have left its space, and an admin is always there.
  const admin = (space: Fragment) =>
    tx`(select profile_id from memberships where space_id = ${space} and role = 'admin' limit 1)`;
  const documents = () => tx`select id, ${admin(tx`d.space_id`)} as profile_id from documents d where true`;
  const spaces = (ids: Fragment) =>
    tx<Owed[]>`select id, ${admin(tx`s.id`)} as profile_id from spaces s where id in (${ids})`;
  const unembedded = () => tx`
      select space_id from ${recallable(tx, "memory")} items where ${lacksVector(tx, "memory")}
      union select space_id from ${recallable(tx, "message")} items where ${lacksVector(tx, "message")}
      union select space_id from ${recallable(tx, "event")} items where ${lacksVector(tx, "event")}`;
  const profiles = (ids: Fragment) => tx<Owed[]>`select id, id as profile_id from profiles where id in (${ids})`;
  const owed: [Task, Owed[]][] = [
    ["read-document", await tx<Owed[]>`${documents()} and status = 'reading' and pages is null`],
    ["recognise-document", await tx<Owed[]>`${documents()} and scanned_pages <> '{}'`],
    [
      "embed-document",
      await tx<Owed[]>`${documents()} and scanned_pages = '{}'
        and (status = 'searchable' or (status = 'ready' and ${model !== null} and (language is null or coalesce(embedded_with, '') <> ${wantedModels(tx)})))`,
    ],
    ["embed-recall", model ? await spaces(unembedded()) : []],
    ["link-memories", await spaces(tx`select space_id from memories where not linked`)],
    [
      "read-delivery",
      await tx<Owed[]>`select id, ${admin(tx`d.space_id`)} as profile_id from deliveries d where status = 'pending'`,
    ],
    ["extract-imported", await profiles(tx`select profile_id from messages where awaits_extraction`)],
    ["apply-retention", await profiles(tx`select profile_id from ${expired(tx)} due`)],
    [
      "settle-forgetting",
      await tx<Owed[]>`select id, profile_id from forgettings where created_at < now() - interval '1 minute'`,
    ],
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
  await loadStoredSettings();
  await asServer(async (tx) => markLocalOnly(tx, await completeDestinations(tx)));
  await settleDeadRuns();
  for (const [task, items] of await asServer(findOwedWork)) {
    for (const { id, profileId } of items) await asActor({ profileId }, (tx) => enqueue(tx, { profileId }, task, id));
  }
}
