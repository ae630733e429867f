import { openAsBlob, statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Document } from "@/lib/documents/documents";
import type { Api } from "./api";
import type { Prompter } from "./prompter";
import { CommandError, EXIT, note, progress } from "./terminal";

/** A form with a file in it, which is read as it is sent. */
export async function formWith(path: string): Promise<FormData> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new CommandError(`${path} is not a file.`, EXIT.usage, "invalid_request");
  const form = new FormData();
  form.set("file", await openAsBlob(path), basename(path));
  return form;
}

/** Uploads a file to a thread, and waits until it can be searched. */
export async function attachFile(api: Api, threadId: string, form: FormData, prompter?: Prompter): Promise<void> {
  progress("Uploading…");
  let document = await api.json<Document>("POST", `/threads/${threadId}/documents`, form);
  const path = `/documents/${document.id}`;
  // Its vectors are worth a wait while they are being made, and not while the embedder is still to be downloaded.
  for (let movedAt = Date.now(); document.status !== "ready"; await sleep(250)) {
    const { name, status, error, scannedPages } = document;
    if (status === "searchable" && !scannedPages.length && Date.now() - movedAt > 5_000)
      return note(`${name} is searched by its words for now.`);
    const password =
      status === "needs_password" && process.stdin.isTTY && (await prompter?.answer(`${error} Password: `));
    if (password) await api.json("POST", `${path}/password`, { password });
    else if (error) throw new CommandError(`${name}: ${error}`);
    progress(`${status === "reading" ? "Reading" : "Indexing"} ${name}: ${Math.round(document.progress * 100)}%`);
    const now = await api.json<Document>("GET", path);
    if (now.progress !== document.progress || now.status !== status) movedAt = Date.now();
    document = now;
  }
}
