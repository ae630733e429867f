import type { Transaction } from "@/lib/db/client";

/** What a person has shared of a memory of their own. A copy is known by its words, so one that was reworded there is none. */
export interface Copy {
  id: string;
  spaceId: string;
  space: string;
}

/** Of a personal memory, in any wording or value that it has had. Only those that the actor can still change. */
export async function copiesOf(tx: Transaction, id: string): Promise<Copy[]> {
  const rows = await tx<Copy[]>`
    with recursive version as (
      select id, fingerprint from memories where id = ${id} and space_id = actor()
      union select m.id, m.fingerprint from memories m join version v on m.superseded_by = v.id)
    select m.id, space_id, s.name as space from writable_spaces join spaces s on s.id = space_id join memories m using (space_id)
    where space_id <> actor() and author_id = actor() and status = 'current' and fingerprint in (select fingerprint from version)
    order by s.name`;
  return [...rows];
}

/** Suggests a memory's new wording to each space that has an old one. Nobody else sees a suggestion until its author keeps it. */
export async function suggestForCopies(tx: Transaction, id: string, messageId?: string): Promise<void> {
  const copies = (await copiesOf(tx, id)).map((copy) => copy.id);
  if (!copies.length) return;
  await tx`delete from memories where status = 'review' and author_id = actor() and replaces_id = any(${copies}::uuid[])`;
  await tx`
    with suggested as (
      insert into memories (space_id, kind, content, fields, importance, fingerprint, valid_from, confirmed_at, status, replaces_id, linked, local_only)
      select copy.space_id, own.kind, own.content, own.fields, own.importance, own.fingerprint, own.valid_from, own.confirmed_at, 'review', copy.id, true, own.local_only
      from memories own, memories copy where own.id = ${id} and copy.id = any(${copies}::uuid[]) and copy.fingerprint <> own.fingerprint
      returning id)
    insert into memory_sources (memory_id, message_id) select suggested.id, m.id from suggested, messages m where m.id = ${messageId ?? null}`;
}
