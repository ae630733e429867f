import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { asServer } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { sweep } from "@/lib/lifecycle/sweep";
import { addMemory, getMemory, listMemories } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { readEntityGraph } from "@/lib/memory/relations";
import { viewThread } from "@/lib/runs/views";
import { listThreads } from "@/lib/threads/listing";
import { ROOT } from "../support/environment";
import { configure, idle, runFootnote, sql } from "../support/in-process";

runFootnote();

const FIRST = readFileSync(join(ROOT, "supabase", "migrations", "20261225000000_initial.sql"), "utf8");
const id = (n) => `00000000-0000-4000-8000-${String(n).padStart(12, "0")}`;
const [ME, THREAD, SAID, ASKED, ANSWER, JOB, OLD_JOB, SISTER, WORDING] = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(id);
const print = (words) => createHash("sha256").update(words).digest("base64url");

/** Rows as the first schema's keeper and chat wrote them. */
const ROWS = `
  insert into profiles (id, name) values ('${ME}', 'Ada');
  insert into spaces (id, kind, name, owner_id) values ('${ME}', 'personal', 'Personal', '${ME}');
  insert into memberships values ('${ME}', '${ME}', 'admin');
  select set_config('footnote.profile', '${ME}', true);
  insert into threads (id, title) values ('${THREAD}', 'Work');
  insert into messages (id, thread_id, parent_id, role, text) values
    ('${SAID}', '${THREAD}', null, 'user', 'I work at Contoso now'),
    ('${ASKED}', '${THREAD}', '${SAID}', 'user', 'Where do I work?'),
    ('${ANSWER}', '${THREAD}', '${ASKED}', 'assistant', 'At Contoso [1].');
  update messages set details = '{"provider": "ollama", "model": "tiny"}' where id = '${ANSWER}';
  update threads set head_id = '${ANSWER}';
  insert into memories (id, kind, content, importance, status, fingerprint, slot, slot_value, valid_from, valid_to, superseded_by, confirmed_at) values
    ('${JOB}', 'semantic', 'I work at Contoso now.', 0.5, 'current', '${print("i work at contoso now")}', 'me|works at', 'contoso', '2025-02-01', null, null, '2025-02-01'),
    ('${OLD_JOB}', 'semantic', 'I work at Northwind.', 0.5, 'superseded', '${print("i work at northwind")}', 'me|works at', 'northwind', '2024-01-01', '2025-02-01', '${JOB}', '2024-01-01'),
    ('${SISTER}', 'general', 'Mira is my sister.', 0.5, 'current', '${print("mira is my sister")}', null, null, '2025-03-01', null, null, '2025-03-01'),
    ('${WORDING}', 'general', 'Myra is my sister.', 0.5, 'superseded', '${print("myra is my sister")}', null, null, '2025-01-01', '2025-03-01', '${SISTER}', '2025-01-01');
  insert into memory_sources (memory_id, message_id) values ('${JOB}', '${SAID}');
  insert into sources (message_id, number, type, memory_id, score) values ('${ANSWER}', 1, 'memory', '${JOB}', 0.7);`;

it("opens data of the first schema whole, and gives it history, uses and a graph", async () => {
  await sql`drop schema footnote cascade`;
  for (const statements of [FIRST, ROWS]) await asServer((tx) => tx.unsafe(statements).simple());
  await migrate();
  await sweep();
  await idle();

  const actor = { profileId: ME };
  expect((await viewThread(actor, THREAD)).messages.at(-1)).toMatchObject({
    text: "At Contoso [1].",
    sources: [{ id: JOB }],
  });
  expect(await listThreads(actor, { q: "contoso" })).toMatchObject([{ title: "Work", pinned: false, archived: false }]);
  expect(await listMemories(actor, { status: "all" })).toHaveLength(4);
  expect(await getMemory(actor, JOB)).toMatchObject({
    uses: 1,
    source: { messageId: SAID },
    history: [{ id: OLD_JOB, reworded: false }],
  });
  expect((await getMemory(actor, SISTER)).history).toMatchObject([{ reworded: true }]);
  expect((await readEntityGraph(actor)).entities.map(({ name }) => name).sort()).toEqual(["Contoso", "Mira", "You"]);
  expect((await recall(actor, { query: "Where did I work before?", types: ["memory"] }))[0].id).toBe(OLD_JOB);
  expect(await addMemory(actor, { content: "mira is my sister" })).toEqual({ id: SISTER, outcome: "reinforced" });
  expect((await addMemory(actor, { content: "I work at Fabrikam." })).outcome).toBe("superseded");

  configure({ MODEL_PROVIDER: "" });
  expect((await viewThread(actor, THREAD)).model).toBeNull();
  configure({ MODEL_PROVIDER: "", OLLAMA_HOST: "127.0.0.1:1" });
  expect((await viewThread(actor, THREAD)).model).toEqual({ provider: "ollama", id: "tiny", moved: true });
});
