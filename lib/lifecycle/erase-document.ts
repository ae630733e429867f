import { audit } from "@/lib/access/audit";
import { type Actor, asActor, type Transaction, withServerRole } from "@/lib/db/client";
import { scheduleScrub } from "@/lib/db/scrub";
import { readToChange } from "@/lib/documents/documents";
import { dropIndex } from "@/lib/documents/lexical-index";
import { dropTables } from "@/lib/documents/tables/engine";
import { parseId } from "@/lib/input";
import { forget } from "@/lib/memory/forget";
import type { AnswerDetails } from "@/lib/turn/answer";
import { applyEdits, type Edit, moverFor } from "@/lib/turn/evidence/citations";
import { plain } from "@/lib/turn/generate/quotes";

/** Deletes a document, and what Footnote has copied from it into answers: its quotes, and every name that it has had. */

const GONE = { quote: "> *From a document that has been deleted.*", name: "A deleted document" };
const GONE_RESULT = "*Computed from a sheet that has been deleted.*";

interface Answer {
  id: string;
  threadId: string;
  text: string;
  details: AnswerDetails;
  /** Those of its sources that are the document's passages. */
  numbers: number[];
  /** It was given the result of a query over the document. */
  computed: boolean;
}

/** Quote mode's answers are Footnote's own: each quote is a line that ends in its citation. */
function withoutQuotes(
  { text, details, numbers, computed }: Answer,
  names: string[],
): Pick<Answer, "text" | "details"> {
  if (computed) return { text: GONE_RESULT, details: { ...details, sentences: undefined } };
  const edits = [...text.matchAll(/^> .*?(?= \[(\d+)\]$)|^Attached: .*/gm)].flatMap(
    ({ 0: line, 1: number, index }): Edit[] => {
      const unnamed = (): string => names.reduce((rest, name) => rest.replaceAll(plain(name), GONE.name), line);
      const now = !number ? unnamed() : numbers.includes(Number(number)) ? GONE.quote : line;
      return now === line ? [] : [{ start: index, end: index + line.length, text: now }];
    },
  );
  const moved = moverFor(edits);
  const sentences = details.sentences
    ?.filter(({ start }) => !edits.some((edit) => edit.start <= start && start < edit.end))
    .map((sentence) => ({ ...sentence, start: moved(sentence.start), end: moved(sentence.end) }));
  return { text: applyEdits(text, edits), details: { ...details, sentences } };
}

function cleared(answer: Answer, names: string[], passages: Set<string>): Pick<Answer, "text" | "details"> {
  const { text, details } = answer.details.provider === "none" ? withoutQuotes(answer, names) : answer;
  const unnamed = (words: string): string => names.reduce((rest, name) => rest.replaceAll(name, GONE.name), words);
  const wasGiven = answer.numbers.length > 0 || answer.computed;
  return {
    text,
    details: {
      ...details,
      considered: details.considered?.filter(({ id }) => !passages.has(id)),
      notices: details.notices?.map(unnamed),
      steps: details.steps?.map(unnamed),
      tools: details.tools?.map((use) => ({
        ...use,
        input: unnamed(use.input),
        output: use.output && unnamed(use.output),
      })),
      reasoning: wasGiven ? undefined : details.reasoning,
    },
  };
}

/** A shared document has also been quoted in other people's threads, so this needs the server's role. It returns nothing of theirs. */
async function clearAnswers(tx: Transaction, id: string): Promise<void> {
  const [{ known = [] } = {}] = await tx<{ known: string[] }[]>`
    select to_json(former_names || name) as known from documents where id = ${id}`;
  const passages = new Set(
    (await tx<{ id: string }[]>`select id from passages where document_id = ${id}`).map((row) => row.id),
  );
  const given = tx`sources s join passages p on p.id = s.passage_id and p.document_id = ${id}`;
  const computed = tx`(select message_id from sources join query_results q on q.id = query_result_id where document_ids @> array[${id}::uuid])`;
  const answers = await tx<Answer[]>`
    select id, thread_id, text, details, (select coalesce(json_agg(number), '[]') from ${given} where message_id = m.id) as numbers,
      id in ${computed} as computed
    from messages m where role = 'assistant' and thread_id in (
      select thread_id from thread_documents where document_id = ${id}
      union select thread_id from messages where id in (select message_id from ${given}) or id in ${computed}
      union select thread_id from messages
        where profile_id in (select profile_id from memberships where space_id = (select space_id from documents where id = ${id}))
          and details->'considered' @> any(select jsonb_build_array(jsonb_build_object('name', name)) from jsonb_array_elements_text(${tx.json(known)}) name))`;
  const seen = answers.flatMap(({ details }) => details.considered?.filter((each) => passages.has(each.id)) ?? []);
  const names = [...new Set([...known, ...seen.map(({ name }) => name)])].sort((a, b) => b.length - a.length);
  for (const answer of answers) {
    const { text, details } = cleared(answer, names, passages);
    if (text === answer.text && JSON.stringify(details) === JSON.stringify(answer.details)) continue;
    // Setting the status tells recall that the message has changed.
    await tx`
      with changed as (
        update messages set text = ${text}, details = ${JSON.stringify(details)}::text::jsonb, status = status, updated_at = clock_timestamp()
        where id = ${answer.id}),
      unindexed as (delete from vectors where message_id = ${answer.id} and ${text !== answer.text}),
      unsummarised as (delete from summaries where thread_id = ${answer.threadId} and ${text !== answer.text})
      delete from run_events where run_id in (select id from runs where answer_id = ${answer.id} and status <> 'running')`;
  }
}

/** The actor must be able to change it. */
export async function removeDocument(tx: Transaction, id: string): Promise<void> {
  await withServerRole(tx, () => clearAnswers(tx, id));
  await tx`delete from documents where id = ${id}`;
  await scheduleScrub(tx, "documents", "threads");
}

/** Removes the file, its text and its indexes, from every thread, and forgets a memory that holds it. */
export async function deleteDocument(actor: Actor, id: string): Promise<void> {
  const documentId = parseId(id, "document");
  await asActor(actor, async (tx) => {
    const { spaceId } = await readToChange(tx, documentId);
    const held = await tx<{ id: string }[]>`select id from memories where document_id = ${documentId} and not reworded`;
    for (const memory of held) await forget(tx, actor, memory.id, { alone: true });
    await removeDocument(tx, documentId);
    await audit(tx, actor, "document.erased", { spaceId, details: { id: documentId } });
  });
  dropIndex(documentId);
  dropTables(documentId);
}
