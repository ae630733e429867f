import { LIMITS } from "@/lib/limits";
import { clip, oneLine, storable } from "@/lib/text";
import { digestOf } from "./ids";
import type { Skip } from "./report";
import { following, type Micros } from "./times";
import { type Linked, parentsFirst } from "./tree";

/** What every format is read into, and how that becomes a thread. */

export interface Said {
  role: "user" | "assistant";
  text: string;
  speaker?: string;
  at: Micros | undefined;
  /** The speaker's, in minutes, from which their "yesterday" counts. */
  utcOffset?: number;
  /** It holds the text of a file, which must never become a memory. */
  quotesFile?: boolean;
}

/** One that says nothing is left out, and its children take its place. */
export interface Node extends Linked {
  said: Said | undefined;
}

export interface Conversation {
  id: string | undefined;
  title: string | undefined;
  createdAt?: Micros;
  nodes: Node[];
  /** The end of the branch that was showing. The latest message stands in for it. */
  currentId?: string;
  offRecord?: boolean;
  /** It has no branches, and a later import may hold only what has been said since. */
  linear?: boolean;
}

/** Its ids are external ones. */
export interface ImportedMessage extends Linked, Said {
  at: Micros;
  onCurrentBranch: boolean;
}

export interface ImportedThread {
  externalId: string;
  title: string;
  createdAt: Micros;
  offRecord: boolean;
  linear: boolean;
  /** Each after its parent. */
  messages: ImportedMessage[];
}

const fitId = (id: string): string =>
  id.length > LIMITS.externalIdCharacters || storable(id) !== id ? digestOf(id) : id;

function withoutRepeats(nodes: Node[], skip: Skip): Node[] {
  const seen = new Set<string>();
  const firsts = nodes.filter(({ id }) => !seen.has(id) && seen.add(id));
  skip("repeatedId", nodes.length - firsts.length);
  return firsts;
}

/** Returns nothing for a conversation in which nothing is said. */
export function toThread(conversation: Conversation, skip: Skip): ImportedThread | undefined {
  const nodes = parentsFirst(withoutRepeats(conversation.nodes, skip));
  const start =
    conversation.createdAt ?? nodes.find(({ said }) => said?.at !== undefined)?.said?.at ?? Date.now() * 1000;
  const messages: ImportedMessage[] = [];
  /** For each node, its message, or else the nearest one above it. */
  const nearest = new Map<string | null | undefined, ImportedMessage | undefined>();
  const parents = new Map<ImportedMessage, ImportedMessage | undefined>();
  for (const { id, parentId, said } of nodes) {
    const parent = nearest.get(parentId);
    const text = storable(said?.text ?? "");
    nearest.set(id, parent);
    if (!said) continue;
    if (!text.trim()) {
      skip("emptyMessage");
      continue;
    }
    const at = following(parent?.at, said.at) ?? start;
    const message = { ...said, id: fitId(id), parentId: parent?.id ?? null, text, at, onCurrentBranch: false };
    messages.push(message);
    nearest.set(id, message);
    parents.set(message, parent);
  }

  const [first] = messages;
  if (!first) return void skip("emptyThread");
  const answered = new Set(parents.values());
  const latest = messages.filter((message) => !answered.has(message)).reduce((a, b) => (b.at >= a.at ? b : a));
  const head = nearest.get(conversation.currentId) ?? latest;
  for (let message: ImportedMessage | undefined = head; message; message = parents.get(message))
    message.onCurrentBranch = true;

  return {
    externalId: fitId(conversation.id ?? digestOf(conversation.title, first.id, first.text)),
    title: clip(oneLine(storable(conversation.title ?? "")), 200) || clip(oneLine(clip(first.text.trim(), 1_000)), 60),
    createdAt: Math.min(start, first.at),
    offRecord: Boolean(conversation.offRecord),
    linear: Boolean(conversation.linear),
    messages,
  };
}
