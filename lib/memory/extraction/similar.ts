import { type Actor, asActor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { mayBeOfAuthor } from "@/lib/memory/claims";
import { recall } from "@/lib/memory/recall/recall";
import { embed } from "@/lib/models/embedder";
import { nearest } from "@/lib/search/vectors";

const FOR_EACH = 3;

/** The current memories nearest to some statements, each with its statement. Without vectors, those that share the most words. */
export async function similarMemories(
  actor: Actor,
  { id: messageId, spaceId = actor.profileId }: { id: string; spaceId?: string },
  statements: string[],
  leastSimilarity: number,
): Promise<{ id: string; content: string; statement: string }[]> {
  const found: { id: string; statement: string; similarity: number }[] = [];
  for (const statement of statements) {
    const query = await embed(actor, [statement], "text", languageOf(statement));
    const near = query
      ? await asActor(actor, (tx) => nearest(tx, { owner: "memory_id", spaceId, query, limit: 2 * FOR_EACH }))
      : (await recall(actor, { query: statement, types: ["memory"], spaceIds: [spaceId] })).map(
          ({ id, parts }) => [id, parts.similarity] as const,
        );
    found.push(...[...near].map(([id, similarity]) => ({ id, statement, similarity })));
  }
  const rows = await asActor(
    actor,
    (tx) => tx<{ id: string; content: string; byOther: boolean }[]>`
      select id, content, actor() not in (space_id, coalesce(author_id, space_id)) as by_other from memories m
      where id = any(${found.map(({ id }) => id)}::uuid[]) and status = 'current'
        and not exists (select from memory_sources where memory_id = m.id and message_id = ${messageId})`,
  );
  const contents = new Map(
    rows.flatMap(({ id, content, byOther }) => (byOther && mayBeOfAuthor(content) ? [] : [[id, content]])),
  );
  return found
    .filter(({ id, similarity }) => contents.has(id) && similarity >= leastSimilarity)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, FOR_EACH * statements.length)
    .map(({ id, statement }) => ({ id, statement, content: contents.get(id) ?? "" }));
}
