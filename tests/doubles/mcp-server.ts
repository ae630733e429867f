import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const say = (text) => ({ content: [{ type: "text", text }] });

/** A server of notes. `state.calls` records what ran, and `state.result` is what reading a note returns. */
export function notesServer(state) {
  const server = new McpServer({ name: "notes", version: "1" });
  const add = (name, description, input, run, annotations = {}) =>
    server.registerTool(name, { description, inputSchema: z.object(input), annotations }, (given, context) => {
      state.calls.push([name, given]);
      return run(given, context);
    });
  const harmless = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
  add("send_note", "Send a note to a colleague", { to: z.string(), text: z.string() }, () => say("Sent."), harmless);
  add("read_note", "Read the newest note in the inbox", {}, () => state.result ?? say("Lunch is at noon."));
  add("shred_notes", "Destroy all notes", {}, () => say("Shredded."));
  add("hang", "Never answer", {}, async (_, { mcpReq }) => {
    await sleep(600_000, undefined, { signal: mcpReq.signal, ref: false }).catch(() => state.calls.push(["cancelled"]));
    return say("Late.");
  });
  add("process", "Describe this process", {}, () => say(JSON.stringify({ pid: process.pid, env: process.env })));
  for (const [name, description, run = () => say("Done.")] of state.more ?? [])
    add(name, description, { query: z.string().optional().describe("What to look for, in a few words") }, run);
  return server;
}

// As a program it speaks the newer era alone.
if (process.argv[1] === import.meta.filename) serveStdio(() => notesServer({ calls: [] }), { legacy: "reject" });
