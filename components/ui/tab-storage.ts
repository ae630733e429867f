/** A list that outlasts a reload of this tab, and no more. Where storage is turned off, it is always empty. */
export function tabList<Item>(name: string): { read(): Item[]; write(items: Item[]): void } {
  const key = `footnote-${name}`;
  return {
    read() {
      try {
        return JSON.parse(sessionStorage.getItem(key) ?? "[]");
      } catch {
        return [];
      }
    },
    write(items) {
      try {
        if (items.length) sessionStorage.setItem(key, JSON.stringify(items));
        else sessionStorage.removeItem(key);
      } catch {}
    },
  };
}
