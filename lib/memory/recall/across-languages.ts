import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asActor, asServer } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { ANY_LANGUAGE, embedQuery, multilingualModel, multilingualReady } from "@/lib/models/embedder";
import type { VectorQuery } from "@/lib/search/vectors";
import type { Question } from "./question";
import { recallable } from "./recallable";

/** A space is English until another language is written or asked there. From then on all in it has a multilingual vector too. */

/** The first question in another language waits so long for the English memories to get theirs. */
const WAIT_MS = 10_000;

/** As the server, since whoever asks may only be allowed to read there. Resolves to the spaces for which it is news. */
export async function markMultilingual(spaceIds: string[]): Promise<string[]> {
  if (!multilingualModel() || !spaceIds.length) return [];
  const marked = await asServer(
    (tx) => tx<{ id: string; profileId: string }[]>`
      update spaces s set multilingual = true where id = any(${spaceIds}::uuid[]) and not multilingual
      returning id, (select profile_id from memberships where space_id = s.id and role = 'admin' limit 1) as profile_id`,
  );
  for (const { id, profileId } of marked)
    await asActor({ profileId }, (tx) => enqueue(tx, { profileId }, "embed-recall", id));
  return marked.map(({ id }) => id);
}

/** Readies spaces that have been English so far for a question that is not. */
export async function prepareSpaces(actor: Actor, spaceIds: string[]): Promise<void> {
  const marked = await markMultilingual(spaceIds);
  if (!marked.length || !(await multilingualReady())) return;
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(100)) {
    const lacking = await asActor(
      actor,
      (tx) => tx`
        select from ${recallable(tx, "memory")} items where space_id = any(${marked}::uuid[])
          and not exists (select from vectors where memory_id = items.id and model = ${multilingualModel() ?? ""}) limit 1`,
    );
    if (!lacking.count) return;
  }
}

/** The vectors to search with, for a question or a part of it. */
export async function vectorsOf(
  actor: Actor,
  text: string,
  { language, multilingual }: Pick<Question, "language" | "multilingual">,
): Promise<VectorQuery | undefined> {
  const needsBoth = language === "en" && multilingual && (await multilingualReady());
  const [own, other] = await Promise.all([
    embedQuery(actor, text, language),
    needsBoth ? embedQuery(actor, text, ANY_LANGUAGE) : undefined,
  ]);
  return own && { ...own, multilingual: other };
}
