import { clip } from "@/lib/text";
import { statementOf, subjectKey } from "./claims";
import type { Proposal } from "./kinds";
import { NAME } from "./statements";
import { ROLES } from "./words";

/** An edge of the entity graph. An entity is the person, someone by their role ("my sister"), or anything with a name. */
export interface Relation {
  subject: string;
  subjectKey: string;
  predicate: string;
  object: string;
  /** Null where the object is a value, and no entity. */
  objectKey: string | null;
}

export const SELF = "me";
const MOST_RELATIONS = 12;
const ENTITY = new RegExp(`\\b(?:[Mm]y|[Oo]ur) (?:\\p{Ll}+ )??(?<role>${ROLES})\\b|(?<!\\p{Ll})\\p{Ll}*${NAME}`, "gu");
/** Any word has a capital at the start of a sentence. It is taken for a name if it goes on as a subject does. */
const GOES_ON_AS_SUBJECT = /^(?:['’]s|,| (?:is|was|has|had|and|now|also|just|will|\p{Ll}+(?:s|ed))\b)/u;

/** The roles and names in a text, in order. */
export function entitiesIn(text: string): { name: string; start: number; end: number }[] {
  return [...text.matchAll(ENTITY)].flatMap(({ 0: found, index: start, groups }) => {
    const end = start + found.length;
    const opens = /(?:^|[.!?:\n]\s*)$/.test(text.slice(Math.max(0, start - 4), start));
    if (!groups?.role && opens && !found.includes(" ") && !GOES_ON_AS_SUBJECT.test(text.slice(end))) return [];
    return { name: groups?.role ? `my ${groups.role}` : found, start, end };
  });
}

const keyOf = (name: string): string => clip(subjectKey(name), 100);

function relation(subject: string, predicate: string, object: string, isEntity = true): Relation {
  return {
    subject: clip(subject, 100),
    subjectKey: keyOf(subject),
    predicate: clip(predicate, 60),
    object: clip(object, 100),
    objectKey: isEntity ? keyOf(object) : null,
  };
}

function stated(wording: Pick<Proposal, "content" | "fields">): Relation[] {
  const statement = statementOf(wording);
  if (!statement) return [];
  const { subject, name, predicate, object, denied } = statement;
  // "My sister's husband is Tom" joins the sister to Tom.
  const [, owner, role] = /^(.+)'s (.+)$/.exec(subject) ?? [];
  const naming = (called: string): Relation =>
    owner && role ? relation(owner, role, called) : relation(subject, "called", called);
  if (predicate === "called") return [naming(object)];
  const [named] = entitiesIn(`of ${object}`);
  const given = wording.fields?.object === object && object.length <= 40 && !/\d|^\p{Ll}/u.test(object);
  const target = named && (named.start === 3 || /^(lives in|works at)$/.test(predicate)) ? named.name : undefined;
  const said = relation(
    name ?? subject,
    denied ? `not: ${predicate}` : predicate,
    target ?? object,
    Boolean(target) || given,
  );
  return [...(name ? [naming(name)] : owner && role ? [relation(owner, role, subject)] : []), said];
}

/** What the rules can take apart gives exact relations. Other entities are joined by the words between them. */
export function relationsOf(wording: Pick<Proposal, "content" | "fields">): Relation[] {
  const { content } = wording;
  const relations = stated(wording);
  const found = entitiesIn(content);
  const firstPerson = /^(?:i|we|my|our)\b/i.test(content) && found[0]?.start !== 0;
  const chain = firstPerson ? [{ name: SELF, start: 0, end: content.search(/[\s'’]|$/) }, ...found] : found;
  for (const [index, { name, start, end }] of chain.entries()) {
    const before = chain[index - 1];
    const known = relations.some(({ subjectKey, objectKey }) => [subjectKey, objectKey].includes(keyOf(name)));
    if (known || (!before && chain.length > 1)) continue;
    if (!before) {
      if (name !== SELF)
        relations.push(
          relation(
            name,
            "",
            content
              .slice(end)
              .replace(/^['’]s|[.!]$/g, "")
              .trim(),
            false,
          ),
        );
      continue;
    }
    const between = content
      .slice(before.end, start)
      .replace(/^['’]\p{L}+|[,()]/gu, "")
      .trim();
    const last = relations.at(-1);
    if (last?.objectKey === keyOf(before.name) && /^(?:and|or|)$/.test(between) && !before.name.startsWith("my ")) {
      relations.push(relation(last.subject, last.predicate, name)); // a list
      continue;
    }
    const isNaming = before.name.startsWith("my ") && /^(?:is|is called|is named)?$/.test(between);
    relations.push(
      relation(before.name, isNaming ? "called" : between && between.length <= 30 ? between : "mentioned with", name),
    );
  }
  return relations.slice(0, MOST_RELATIONS);
}

/** "Tom" may be "Tom Baker", who is not "Tom Jones". */
export function sameEntity(a: string, b: string): boolean {
  return a === b || a.split(" ")[0] === b || b.split(" ")[0] === a;
}
