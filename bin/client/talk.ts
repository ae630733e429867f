import { once } from "node:events";
import { fstatSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/errors";
import { LIMITS, MESSAGE_TOO_LONG } from "@/lib/limits";
import type { Approval } from "@/lib/runs/approvals";
import type { ThreadView } from "@/lib/runs/views";
import type { ThreadName } from "@/lib/threads/threads";
import { type Api, segment } from "./api";
import { attachFile, formWith } from "./files";
import { Prompter } from "./prompter";
import { CommandError, EXIT, note } from "./terminal";
import { type Choice, converse, describeApproval } from "./turns";

export interface TalkOptions {
  pdf?: string[];
  thread?: string;
  continue?: boolean;
  search?: boolean;
  fetch?: boolean;
  check?: boolean;
}

const HELP =
  "/file <path> attaches a file, /new starts a new thread, and /exit or Ctrl+D leaves. Ctrl+C stops an answer.";

async function earlierThread(api: Api, options: TalkOptions): Promise<ThreadView | undefined> {
  let id = options.thread;
  if (!id && options.continue) {
    const { threads } = await api.json<{ threads: { id: string; updatedAt: string }[] }>("GET", "/threads?limit=100");
    id = threads.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt))[0]?.id;
  }
  return id ? api.json("GET", `/threads/${segment(id)}?limit=1`) : undefined;
}

const newThread = async (api: Api): Promise<string> => (await api.json<ThreadName>("POST", "/threads", {})).id;

/** The option of `ask` that allows it, if one does. */
const optionFor = (approval: Approval): "search" | "fetch" | undefined =>
  approval.kind === "tool" ? undefined : approval.addresses ? "fetch" : "search";

async function askAbout(approval: Approval, prompter: Prompter): Promise<Choice> {
  note(describeApproval(approval), "bold");
  if (optionFor(approval) === "fetch") {
    const answer = await prompter.answer("[y]es or [N]o? ", /^(y(es)?|no?)$/i);
    return { decision: /^y(es)?$/i.test(answer ?? "") ? "approve" : "decline" };
  }
  const web = approval.kind === "web";
  const answer =
    (await prompter.answer(
      `[y]es, [a]lways${web ? " in this thread, [e]dit" : ""} or [N]o? `,
      /^(y(es)?|a(lways)?|e(dit)?|no?)$/i,
    )) ?? "";
  const query = web && /^e(dit)?$/i.test(answer) ? await prompter.answer("Search for: ") : undefined;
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
  for (const form of forms) await attachFile(api, await thread(), form, prompter);
  if (process.stdin.isTTY) note(earlier ? `Going on with “${earlier.title}”. ${HELP}` : HELP);

  for (let line = await prompter.next("› "); line !== undefined; line = await prompter.next("› ")) {
    const [, command, argument = ""] = /^\/(file|pdf|new|exit|quit|help)(?: +(.+?))? *$/.exec(line) ?? [];
    try {
      if (command === "exit" || command === "quit") break;
      if (command === "new") threadId = undefined;
      else if (command === "help") note(HELP);
      else if (command === "file" || command === "pdf") {
        const form = await formWith(argument.replace(/^(['"])(.*)\1$/, "$2"));
        await attachFile(api, await thread(), form, prompter);
        note("Attached.");
      } else if (line.trim()) {
        const { status } = await converse(api, await thread(), { text: line }, (approval) =>
          askAbout(approval, prompter),
        );
        if (status === "failed" && !process.stdin.isTTY) process.exitCode = EXIT.failed;
      }
    } catch (error) {
      if (!process.stdin.isTTY) throw error;
      note(messageOf(error), "red");
    }
  }
  if (threadId && process.stdin.isTTY) note(`To go on: footnote chat --thread ${threadId}`);
}

/** Programs often leave a socket open as standard input with nothing to send, so only a pipe is waited for. */
async function readInput(needed: boolean): Promise<string> {
  const input = fstatSync(0);
  // After a stall, timers fire before input is polled, so the wait ends one poll later.
  const hasData = (): Promise<unknown> =>
    Promise.race([once(process.stdin, "readable"), sleep(300).then(() => setImmediate(false))]);
  if (!(needed || input.isFIFO() || input.isFile() || (input.isSocket() && (await hasData())))) return "";
  const hint = setTimeout(() => process.stdin.isTTY || note("Waiting for standard input to end…"), 3_000);
  return readAll(process.stdin).finally(() => clearTimeout(hint));
}

async function readQuestion(words: string[]): Promise<string> {
  const asked = words.filter((word) => word !== "-").join(" ");
  const input = await readInput(words.includes("-") || (!asked && !process.stdin.isTTY));
  const question = [asked, input].filter((part) => part.trim()).join("\n\n");
  if (!question)
    throw new CommandError("Give a question, as arguments or on standard input.", EXIT.usage, "invalid_request");
  if (question.length > LIMITS.messageCharacters) throw new CommandError(MESSAGE_TOO_LONG, EXIT.usage, "too_large");
  return question;
}

export async function ask(api: Api, words: string[], options: TalkOptions): Promise<void> {
  const [question, forms] = await Promise.all([readQuestion(words), Promise.all((options.pdf ?? []).map(formWith))]);
  const prompter =
    process.stdin.isTTY && !process.stdin.readableEnded && !api.options.json ? new Prompter() : undefined;
  const threadId = (await earlierThread(api, options))?.id ?? (await newThread(api));
  for (const form of forms) await attachFile(api, threadId, form, prompter);
  const { status, text, approval } = await converse(
    api,
    threadId,
    { text: question, check: options.check },
    async (approval) => {
      const option = optionFor(approval);
      return option && options[option] ? { decision: "approve" } : prompter && askAbout(approval, prompter);
    },
  );
  if (approval && !api.options.json)
    note(
      `Waiting for approval. ${describeApproval(approval)}\n${approval.kind === "web" ? `Allow it with --${optionFor(approval)}` : "Allow it in the browser"}, or ask on a terminal.`,
    );
  // A search that is only offered, under an answer, does not make that answer a failure.
  if (approval && (approval.kind === "tool" || !text)) process.exitCode = EXIT.needsApproval;
  if (status === "failed" || status === "stopped")
    process.exitCode = status === "failed" ? EXIT.failed : EXIT.interrupted;
}
