import { interrupt } from "@langchain/langgraph";
import type { Node } from "../state";

export type Decision = "approved" | "declined";

/** Waits for the person. The query is kept in the approval's row and not here, since a checkpoint holds no text. */
export const approve: Node = async ({ search }) => ({
  search: search === "permitted" ? "approved" : interrupt<{ kind: "web" }, Decision>({ kind: "web" }),
});
