import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import { createProfile } from "@/lib/access/profiles";
import { asServer, closeDatabase } from "@/lib/db/client";
import { closeQueue, countPendingJobs, openQueue, workJobs } from "@/lib/db/jobs";
import { migrate } from "@/lib/db/migrate";
import { getDocument } from "@/lib/documents/documents";
import { uploadDocument } from "@/lib/documents/upload";
import { HANDLERS } from "@/lib/lifecycle/handlers";
import { finishCallLog } from "@/lib/models/call-log";
import { decideApproval, retryAnswer, sendMessage } from "@/lib/modes/turns";
import { startProgram } from "@/lib/programs";
import { awaitTurn } from "@/lib/runs/follow";
import { viewThread } from "@/lib/runs/views";
import { createThread } from "@/lib/threads/threads";
import { closeServers } from "@/lib/tools/mcp/servers";
import { freePort } from "../doubles/loopback";
import { anyDatabase, freshDatabase, isolated, ROOT } from "./environment";

let database = {};

/** Changes the settings, as a restart would. */
export function configure(overrides = {}) {
  Object.assign(process.env, isolated({ ...database, ...overrides }));
  const runtime = globalThis[Symbol.for("footnote.runtime")];
  for (const name of [
    "settings",
    "chat models",
    "learned of models",
    "workarounds",
    "model download",
    "built-in model",
    "embedding floors",
    "query vectors",
    "stock prices",
  ])
    runtime?.delete(name);
}

export const idle = () =>
  vi.waitUntil(async () => (await countPendingJobs()) === 0, { timeout: 90_000, interval: 100 });

/** Runs the library and its worker inside the test's process, on a database of the file's own. */
export function runFootnote({ jobs = true } = {}) {
  const both = /[\\/]database[\\/][^\\/]+$/.test(expect.getState().testPath);
  let server;
  beforeAll(async () => {
    database = await (both ? freshDatabase() : anyDatabase());
    if (!database.DATABASE_URL) database.FOOTNOTE_DB_SOCKET = join(database.FOOTNOTE_DATA_DIR, "socket");
    // Nothing is kept from the last file in this process, but for the children that hold no state. They end with the process.
    const runtime = globalThis[Symbol.for("footnote.runtime")];
    for (const name of runtime?.keys() ?? [])
      if (name !== "local models" && name !== "calculator") runtime.delete(name);
    configure();
    if (!database.DATABASE_URL) {
      server = startProgram("database");
      await once(server, "message");
    }
    await Promise.all([migrate(), migrate()]);
    await (jobs ? workJobs(HANDLERS) : openQueue("send"));
  });
  if (jobs) afterEach(idle);
  afterAll(async () => {
    await closeServers();
    await closeQueue();
    await finishCallLog();
    await closeDatabase();
    server?.kill("SIGKILL");
  });
}

/** A web process on the same database, with no embedder. */
export async function serveOverHttp(overrides = {}) {
  const PORT = String(await freePort());
  const env = {
    ...process.env,
    ...isolated({ ...database, EMBEDDING_PROVIDER: "none", ...overrides }),
    PORT,
    NODE_ENV: "production",
  };
  const web = fork(join(ROOT, "dist", "web.js"), { env, execArgv: [] });
  await once(web, "message");
  return { url: `http://127.0.0.1:${PORT}`, stop: () => web.kill("SIGKILL") };
}

export const sql = (...query) => asServer((tx) => tx(...query));

export async function newActor(name = "Ada") {
  return { profileId: (await createProfile({ name })).id };
}

/** A thread, with what a person does in one. */
export async function newThread(owner, options = {}) {
  const actor = owner ?? (await newActor());
  const { id } = await createThread(actor, options);
  return {
    id,
    actor,
    say: async (text) => awaitTurn(actor, await sendMessage(actor, id, { text })),
    edit: async (text, edits) => awaitTurn(actor, await sendMessage(actor, id, { text, edits })),
    retry: async (messageId) => awaitTurn(actor, await retryAnswer(actor, id, { messageId })),
    view: (page) => viewThread(actor, id, page),
    decide: async (approval, decision, query) =>
      awaitTurn(actor, await decideApproval(actor, approval.id, { decision, query })),
    /** Resolves to the document once all work on it is over. */
    async upload(bytes, name = "manual.pdf", password = undefined) {
      const document = await uploadDocument(actor, id, {
        name,
        content: Readable.from([bytes]),
        password: async () => password,
      });
      await idle();
      return getDocument(actor, document.id);
    },
  };
}
