/** The first of each list, then the second of each, and so on. */
export function interleave<Item>(lists: Item[][]): Item[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

/** So many items, evenly from the first to the last. */
export function spread<Item>(items: Item[], wanted: number): Item[] {
  const size = Math.min(items.length, Math.max(0, Math.floor(wanted)));
  return Array.from(
    { length: size },
    (_, index) => items[Math.round((index * (items.length - 1)) / (size - 1 || 1))] as Item,
  );
}

/** The first item for each key. */
export function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...Map.groupBy(items, keyOf).values()].map(([first]) => first as Item);
}
