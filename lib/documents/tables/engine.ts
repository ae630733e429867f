import type { ChildProcess } from "node:child_process";
import { type Actor, asActor } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { startProgram } from "@/lib/programs";
import { singleton } from "@/lib/singleton";
import type { Document } from "../documents";
import { FORMATS } from "../formats";
import type { Reply, Request, TableHost } from "./host";
import type { Mention, QueryResult, Table } from "./table";

/** Each set of documents has a process of its own, which holds their tables and no others, and is kept for follow-ups. */

export type Sheet = Pick<Document, "id" | "name" | "revision" | "pages">;

export interface Sheets {
  tables: Table[];
  mentionsIn(message: string): Promise<Mention[]>;
  /** A query that is wrong, or passes a limit, rejects with a `FootnoteError` that says so. */
  query(sql: string): Promise<QueryResult>;
}

export const isSheet = ({ format }: Pick<Document, "format">): boolean =>
  format !== null && FORMATS[format].view === "grid";

const MOST_PROCESSES = 3;
const IDLE_MS = 5 * 60_000;
const PARTS_PER_READ = 8;
/** A query stops itself in time, unless it is stuck within one step. */
const SECONDS = { loading: 120, query: LIMITS.querySeconds + 5 };
const TOO_MUCH = `This takes more than the ${LIMITS.querySeconds} seconds or ${LIMITS.queryMegabytes} MB that a query may have.`;

class Engine {
  /** The calls that are under way or waiting. */
  users = 0;
  idle: NodeJS.Timeout | undefined;
  readonly loaded: Promise<Table[]>;
  private readonly child: ChildProcess = startProgram("tables");
  private queue: Promise<unknown> = this.reply(SECONDS.loading).catch(() => {});

  constructor(actor: Actor, sheets: Sheet[]) {
    this.loaded = this.load(actor, sheets);
    this.loaded.catch(() => this.close());
  }

  get isOpen(): boolean {
    return this.child.connected && !this.child.killed;
  }

  /** Resolves when the calls made so far are over. */
  get settled(): Promise<unknown> {
    return this.loaded.then(
      () => this.queue,
      () => {},
    );
  }

  close(): void {
    clearTimeout(this.idle);
    this.child.kill("SIGKILL");
  }

  call<Name extends Request["name"]>(
    name: Name,
    input: Parameters<TableHost[Name]>[0],
  ): Promise<ReturnType<TableHost[Name]>> {
    const output = this.queue.then(() => {
      if (!this.isOpen) throw new FootnoteError("too_large", TOO_MUCH);
      this.child.send({ name, input });
      return this.reply(name === "query" ? SECONDS.query : SECONDS.loading);
    });
    this.queue = output.catch(() => {});
    return output as Promise<ReturnType<TableHost[Name]>>;
  }

  private reply(seconds: number): Promise<unknown> {
    const limit = setTimeout(() => this.close(), seconds * 1_000);
    return new Promise((resolve, reject) => {
      const settle = (reply: Reply | number | null): void => {
        clearTimeout(limit);
        this.child.off("message", settle).off("exit", settle);
        if (!reply || typeof reply === "number") reject(new FootnoteError("too_large", TOO_MUCH));
        else if ("error" in reply) reject(new FootnoteError("invalid_request", reply.error));
        else resolve(reply.output);
      };
      this.child.on("message", settle).on("exit", settle);
    });
  }

  private async load(actor: Actor, sheets: Sheet[]): Promise<Table[]> {
    let tables: Table[] = [];
    for (const { id, name, pages } of sheets) {
      for (let first = 1; first <= (pages ?? 0); first += PARTS_PER_READ) {
        const parts = await asActor(
          actor,
          (tx) => tx<Parameters<TableHost["addParts"]>[0]>`
          select page, label, text, blocks::text from document_pages
          where document_id = ${id} and page between ${first} and ${first + PARTS_PER_READ - 1} order by page`,
        );
        await this.call("addParts", [...parts]);
      }
      // If its reader has lost the document meanwhile, rows are missing.
      if (!(await asActor(actor, (tx) => tx`select from documents where id = ${id}`)).count) throw notFound("document");
      tables = await this.call("endDocument", { id, name });
    }
    return tables;
  }
}

/** The one that was used longest ago is first. */
const engines = (): Map<string, Engine> => singleton("table engines", () => new Map());

async function withEngine<Result>(
  actor: Actor,
  sheets: Sheet[],
  work: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const all = engines();
  const key = JSON.stringify(sheets.map(({ id, revision, name }) => [id, revision, name]));
  for (;;) {
    for (const [each, engine] of all) if (!engine.isOpen) all.delete(each);
    if (all.has(key) || all.size < MOST_PROCESSES) break;
    const unused = [...all.values()].find(({ users }) => !users);
    if (unused) unused.close();
    else await Promise.race([...all.values()].map(({ settled }) => settled)).then(() => new Promise(setImmediate));
  }
  const engine = all.get(key) ?? new Engine(actor, sheets);
  all.delete(key);
  all.set(key, engine);
  clearTimeout(engine.idle);
  engine.users++;
  try {
    await engine.loaded;
    return await work(engine);
  } finally {
    if (!--engine.users) engine.idle = setTimeout(() => engine.close(), IDLE_MS).unref();
  }
}

/** The processes are shared by everyone: pass only documents that the actor has just read. */
export async function openSheets(actor: Actor, sheets: Sheet[]): Promise<Sheets> {
  return {
    tables: await withEngine(actor, sheets, (engine) => engine.loaded),
    mentionsIn: (message) => withEngine(actor, sheets, (engine) => engine.call("mentionsIn", message)),
    query: (sql) => withEngine(actor, sheets, (engine) => engine.call("query", sql)),
  };
}

export function dropTables(documentId: string): void {
  for (const [key, engine] of engines()) if (key.includes(documentId)) engine.close();
}
