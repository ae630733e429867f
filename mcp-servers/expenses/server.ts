import { McpServer } from "@modelcontextprotocol/server";
import type { Actor } from "@/lib/db/client";
import { addExpense } from "./add";
import { deleteExpense } from "./delete";
import { editExpense } from "./edit";
import { exportExpenses } from "./export";
import { listExpenses } from "./list";
import { summariseExpenses } from "./summarise";

const TOOLS = [addExpense, listExpenses, editExpense, deleteExpense, summariseExpenses, exportExpenses];

/** One profile's expenses. Only a tool's call touches the database, or asks for an actor that is given as a function. */
export function expensesServer(actor: Actor | (() => Promise<Actor>)): McpServer {
  const server = new McpServer(
    { name: "footnote-expenses", title: "Expenses", version: "1.0.0" },
    { capabilities: { tools: { listChanged: false } } },
  );
  for (const register of TOOLS) register(server, typeof actor === "function" ? actor : async () => actor);
  return server;
}
