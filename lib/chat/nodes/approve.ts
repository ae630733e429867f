import { interrupt } from "@langchain/langgraph";
import type { Decision, Node } from "../state";

/** Waits for the person. The query is kept in the approval's row and not here, since a checkpoint holds no text. */
export const approve: Node = async ({ search }) => ({
  search: search === "permitted" ? "approved" : interrupt<{ kind: "web" }, Decision>({ kind: "web" }),
});
