export interface Linked {
  id: string;
  parentId: string | null;
}

/**
 * Orders nodes so that each follows its parent, and otherwise as they were given. A parent that is missing, or that
 * would close a cycle, is cut. It does not recurse, because a thread is as deep as it is long.
 */
export function parentsFirst<Node extends Linked>(nodes: readonly Node[]): Node[] {
  const waiting = new Map(nodes.map((node) => [node.id, node]));
  const placed = new Map<string, Node>();
  for (const { id } of nodes) {
    const line: Node[] = [];
    for (let node = waiting.get(id); node; node = node.parentId === null ? undefined : waiting.get(node.parentId)) {
      waiting.delete(node.id);
      line.push(node);
    }
    for (const node of line.reverse())
      placed.set(node.id, node.parentId === null || placed.has(node.parentId) ? node : { ...node, parentId: null });
  }
  return [...placed.values()];
}
