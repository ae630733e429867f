import { posix } from "node:path";
import type { Package } from "@/lib/documents/readers/package";
import { childrenOf, readXmlIfThere } from "../xml";

/** What one entry of an Office package refers to. A target is another entry's name, or an address. */
export interface Relations {
  target(id: string | undefined): string | undefined;
  /** By the last word of their type, such as "chart". */
  ofType(type: string): string[];
}

/** Those of the package itself are the relations of "". */
export async function relationsOf(zip: Package, entry: string): Promise<Relations> {
  const folder = posix.dirname(entry);
  const list = await readXmlIfThere(zip, posix.join(folder, "_rels", `${posix.basename(entry)}.rels`));
  const all = childrenOf(list).map(({ attributes: { Id, Type = "", Target = "", TargetMode } }) => ({
    id: Id,
    type: posix.basename(Type),
    target: TargetMode === "External" ? Target : posix.resolve("/", folder, Target).slice(1),
  }));
  const byId = new Map(all.map(({ id, target }) => [id, target]));
  return {
    target: (id) => byId.get(id),
    ofType: (type) => all.filter((each) => each.type === type).map(({ target }) => target),
  };
}

export async function mainEntry(zip: Package): Promise<string> {
  const [entry] = (await relationsOf(zip, "")).ofType("officeDocument");
  if (!entry) throw new Error("the package names no main part");
  return entry;
}
