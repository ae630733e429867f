import { asActor } from "@/lib/db/client";
import { documentTitle } from "@/lib/documents/outline";
import { tokenise } from "@/lib/search/tokenise";
import type { State, TurnContext } from "../state";
import { readSources } from "./sources";

/** Whether a query has words from documents, memories or tools' results that the person has not typed in this thread. */
export async function holdsPrivateWords(
  { query, background, library }: State,
  { actor, question }: TurnContext,
): Promise<boolean> {
  const { user = [], assistant = [] } = Object.groupBy(background.conversation.messages, ({ role }) => role);
  const typed = new Set([question, ...user].flatMap(({ text }) => tokenise(text)));
  const added = new Set(tokenise(query)).difference(typed);
  if (!added.size) return false;
  const given = await asActor(actor, (tx) =>
    readSources(
      tx,
      assistant.map(({ id }) => id),
    ),
  );
  const read = [
    ...library.documents.flatMap(({ name, index }) => [name, documentTitle(index), index.beginning]),
    ...[...given.values()].flat().flatMap(({ type, text }) => (type === "web" ? [] : text)),
    ...assistant.flatMap(({ details: { calls = [] } }) => calls.flatMap(({ free, text }) => (!free && text) || [])),
  ];
  return read.some((text) => tokenise(text).some((term) => added.has(term)));
}
