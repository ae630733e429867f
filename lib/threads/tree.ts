import type { Transaction } from "@/lib/db/client";
import type { Message } from "./messages";

export type Link = Pick<Message, "id" | "parentId" | "role">;

/** The shape of a thread, without its text. Editing and answering again make siblings, and each sibling begins a branch. */
export class Tree {
  private readonly links: Map<string, Link>;
  private readonly children: Map<string | null, Link[]>;

  /** Takes the messages oldest first. */
  constructor(private readonly all: Link[]) {
    this.links = new Map(all.map((link) => [link.id, link]));
    this.children = Map.groupBy(all, ({ parentId }) => parentId);
  }

  get(id: string): Link | undefined {
    return this.links.get(id);
  }

  /** From the first message down to this one. */
  branchTo(id: string | null): Link[] {
    const branch: Link[] = [];
    for (let link = this.get(id ?? ""); link; link = this.get(link.parentId ?? "")) branch.push(link);
    return branch.reverse();
  }

  /** Oldest first, with the message itself among them. */
  siblingsOf({ parentId }: Pick<Link, "parentId">): string[] {
    return this.children.get(parentId)?.map(({ id }) => id) ?? [];
  }

  /** Where the conversation through this message was last added to. */
  latestEndBelow(id: string): string {
    const below = new Set([id]);
    for (const each of below) for (const child of this.children.get(each) ?? []) below.add(child.id);
    return this.all.findLast((link) => below.has(link.id) && !this.children.has(link.id))?.id ?? id;
  }
}

export async function readTree(tx: Transaction, threadId: string): Promise<Tree> {
  return new Tree(
    await tx<Link[]>`select id, parent_id, role from messages where thread_id = ${threadId} order by created_at`,
  );
}
