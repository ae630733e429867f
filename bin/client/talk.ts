import { fstatSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import type { Approval } from "@/lib/chat/approvals";
import type { ThreadView } from "@/lib/chat/views";
import { messageOf } from "@/lib/errors";
import { LIMITS, MESSAGE_TOO_LONG } from "@/lib/limits";
import type { ThreadName } from "@/lib/threads/threads";
import type { Api } from "./api";
import { attachPdf, formWith } from "./files";
import { CommandError, EXIT, note, Prompter } from "./terminal";
import { type Choice, converse, describeApproval } from "./turns";

export interface TalkOptions {
  pdf?: string[];
  thread?: string;
  continue?: boolean;
  search?: boolean;
}

const HELP =
  "/pdf <file> attaches a PDF, /new starts a new thread, and /exit or Ctrl+D leaves. Ctrl+C stops an answer.";

async function earlierThread(api: Api, options: TalkOptions): Promise<ThreadView | undefined> {
  let id = options.thread;
  if (!id && options.continue) {
    const { threads } = await api.json<{ threads: { id: string; updatedAt: string }[] }>("GET", "/threads?limit=100");
    id = threads.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt))[0]?.id;
  }
  return id ? api.json("GET", `/threads/${encodeURIComponent(id)}?limit=1`) : undefined;
}

const newThread = async (api: Api): Promise<string> => (await api.json<ThreadName>("POST", "/threads", {})).id;

async function askAbout(approval: Approval, prompter: Prompter): Promise<Choice> {
  note(describeApproval(approval), "bold");
  const web = approval.kind === "web";
  const answer = (await prompter.ask(`[y]es, [a]lways${web ? " in this thread, [e]dit" : ""} or [N]o? `))?.trim() ?? "";
  const query = web && /^e(dit)?$/i.test(answer) ? (await prompter.ask("Search for: "))?.trim() : undefined;
  if (query) return { decision: "approve", query };
  return { decision: /^y(es)?$/i.test(answer) ? "approve" : /^a(lways)?$/i.test(answer) ? "always" : "decline" };
}

export async function chat(api: Api, options: TalkOptions): Promise<void> {
  const forms = await Promise.all((options.pdf ?? []).map(formWith));
  const prompter = new Prompter();
  const earlier = await earlierThread(api, options);
  await api.headers();
  let threadId = earlier?.id;
  const thread = async (): Promise<string> => {
    threadId ??= await newThread(api);
    return threadId;
  };
  for (const form of forms) await attachPdf(api, await thread(), form, prompter);
  if (process.stdin.isTTY) note(earlier ? `Going on with “${earlier.title}”. ${HELP}` : HELP);

  for (let line = await prompter.ask("› "); line !== undefined; line = await prompter.ask("\n› ")) {
    const [, command, argument = ""] = /^\/(pdf|new|exit|quit|help)(?: +(.+?))? *$/.exec(line) ?? [];
    try {
      if (command === "exit" || command === "quit") break;
      if (command === "new") threadId = undefined;
      else if (command === "help") note(HELP);
      else if (command === "pdf") {
        const form = await formWith(argument.replace(/^(['"])(.*)\1$/, "$2"));
        await attachPdf(api, await thread(), form, prompter);
        note("Attached.");
      } else if (line.trim()) {
        const { status } = await converse(api, await thread(), line, (approval) => askAbout(approval, prompter));
        if (status === "failed" && !process.stdin.isTTY) process.exitCode = EXIT.failed;
      }
    } catch (error) {
      if (!process.stdin.isTTY) throw error;
      note(messageOf(error), "red");
    }
  }
  if (threadId && process.stdin.isTTY) note(`To go on: footnote chat --thread ${threadId}`);
}

/** Standard input is read when it is a pipe or a file, or when there is no other question. */
async function readQuestion(words: string[]): Promise<string> {
  const asked = words.filter((word) => word !== "-").join(" ");
  const input = fstatSync(0);
  const piped = input.isFIFO() || input.isFile() || words.includes("-") || (!asked && !process.stdin.isTTY);
  const question = [asked, piped ? await readAll(process.stdin) : ""].filter((part) => part.trim()).join("\n\n");
  if (!question)
    throw new CommandError("Give a question, as arguments or on standard input.", EXIT.usage, "invalid_request");
  if (question.length > LIMITS.messageCharacters) throw new CommandError(MESSAGE_TOO_LONG, EXIT.usage, "too_large");
  return question;
}

export async function ask(api: Api, words: string[], options: TalkOptions): Promise<void> {
  const [question, forms] = await Promise.all([readQuestion(words), Promise.all((options.pdf ?? []).map(formWith))]);
  const prompter = process.stdin.isTTY && !api.options.json ? new Prompter() : undefined;
  const threadId = (await earlierThread(api, options))?.id ?? (await newThread(api));
  for (const form of forms) await attachPdf(api, threadId, form, prompter);
  const { status, text, approval } = await converse(api, threadId, question, async (approval) =>
    options.search && approval.kind === "web" ? { decision: "approve" } : prompter && askAbout(approval, prompter),
  );
  if (approval && !api.options.json)
    note(
      `Waiting for approval. ${describeApproval(approval)}\n${approval.kind === "web" ? "Allow it with --search" : "Allow it in the browser"}, or ask on a terminal.`,
    );
  // A search that is only offered, under an answer, does not make that answer a failure.
  if (approval && (approval.kind === "tool" || !text)) process.exitCode = EXIT.needsApproval;
  if (status === "failed" || status === "stopped")
    process.exitCode = status === "failed" ? EXIT.failed : EXIT.interrupted;
}
