import { cellNamed } from "@/lib/documents/cells";
import { relationsOf } from "@/lib/documents/readers/office/ooxml/relations";
import { child, childrenOf, type Element, readXmlIfThere, textIn } from "@/lib/documents/readers/office/xml";
import type { Package } from "@/lib/documents/readers/package";
import { type CellComment, shown } from "./sheet";
import { stringOf } from "./xlsx-strings";

function commentOn({ attributes }: Element, author: string, text: string): CellComment[] {
  const cell = cellNamed(attributes.ref ?? "");
  return cell && text ? [{ row: cell[0], column: cell[1] - 1, author, text }] : [];
}

/** A sheet's notes and its threads of comments. `persons` lists those who wrote in threads. */
export async function readComments(zip: Package, sheet: string, persons: Element | undefined): Promise<CellComment[]> {
  const relations = await relationsOf(zip, sheet);
  const names = new Map(childrenOf(persons).map(({ attributes }) => [attributes.id, attributes.displayName]));
  const threads = childrenOf(await readXmlIfThere(zip, relations.ofType("threadedComment")[0]), "threadedComment");
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  const notes = await readXmlIfThere(zip, relations.ofType("comments")[0]);
  const authors = childrenOf(child(notes, "authors")).map((author) => shown(textIn(author)));
  return [
    ...threads.flatMap((each) =>
      commentOn(each, shown(names.get(each.attributes.personId) ?? ""), shown(textIn(child(each, "text")))),
    ),
    // Each thread is also kept as a note, for older versions of Excel.
    ...childrenOf(child(notes, "commentList"))
      .filter(({ attributes }) => !threaded.has(attributes.ref))
      .flatMap((each) => {
        const [author, text] = [authors[Number(each.attributes.authorId)] ?? "", stringOf(child(each, "text"))];
        return commentOn(each, author, text.startsWith(`${author}:`) ? text.slice(author.length + 1).trim() : text);
      }),
  ];
}
