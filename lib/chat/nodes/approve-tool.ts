import { interrupt } from "@langchain/langgraph";
import type { Decision, Node } from "../state";

/** Waits for the person. The call and its input are kept with the answer, since a checkpoint holds no text. */
export const approveTool: Node = async ({ approval }) => ({
  approval: approval && { ...approval, decision: interrupt<{ kind: "tool" }, Decision>({ kind: "tool" }) },
});
