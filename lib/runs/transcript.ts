import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import type { Actor } from "@/lib/db/client";
import { clip, oneLine } from "@/lib/text";
import { footnoteLines, withFootnoteNumbers } from "@/lib/turn/evidence/source-labels";
import { plain } from "@/lib/turn/generate/quotes";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { markLines } from "@/lib/turn/verify/verdicts";
import { type MessageView, viewThread } from "./views";

const UNFINISHED = {
  running: "Still being written.",
  stopped: "Stopped.",
  failed: "Failed.",
  interrupted: "Interrupted.",
};

function* activeParts(node: Nodes): Generator<Nodes> {
  const runsCode = (node.type === "link" || node.type === "definition") && !/^(https?:\/\/|mailto:)/i.test(node.url);
  if (runsCode || ["html", "image", "imageReference"].includes(node.type)) yield node;
  else if ("children" in node) for (const child of node.children) yield* activeParts(child);
}

/** A Markdown viewer would load an answer's pictures and run its HTML, which the page does not. This makes them text. */
export function withoutActiveParts(markdown: string): string {
  let [from, text] = [0, ""];
  for (const { position } of activeParts(fromMarkdown(markdown))) {
    const [start, end] = [position?.start.offset ?? 0, position?.end.offset ?? 0];
    text += markdown.slice(from, start) + markdown.slice(start, end).replace(/[\\<[\]`]/g, "\\$&");
    from = end;
  }
  return text + markdown.slice(from);
}

/** An answer that was cut off inside a code block would swallow the rest of the file. */
function withFenceClosed(markdown: string): string {
  const last = fromMarkdown(`${markdown}\n\nend`).children.at(-1);
  const fence = last?.type === "code" && /^ *(`{3,}|~{3,})/.exec(markdown.slice(last.position?.start.offset))?.[1];
  return fence ? `${markdown}\n${fence}` : markdown;
}

function callLine({ title, server, status, input, parts = [] }: ToolCall): string {
  const shown = parts.flatMap((part) =>
    part.type === "figure" ? `${part.label} ${part.value}` : part.type === "file" ? part.name : [],
  );
  const outcome = status === "unknown" ? "outcome unknown" : status === "skipped" ? "not run" : status;
  return `- ${plain(oneLine([`${title}${server ? ` (${server})` : ""}: ${outcome}`, clip(input, 300), ...shown].join(" · ")))}`;
}

function section(message: MessageView): string {
  const { role, speaker, status, erased, calls } = message;
  const notes = footnoteLines(message, plain).map((line) => `- ${line}`);
  const [summary, ...marks] = markLines(message, plain);
  const remark = erased ? "Deleted along with a memory." : status !== "done" && UNFINISHED[status];
  return [
    `## ${speaker ? plain(speaker) : role === "user" ? "You" : "Footnote"}`,
    calls && `Tools:\n\n${calls.map(callLine).join("\n")}`,
    withFenceClosed(withoutActiveParts(withFootnoteNumbers(message))),
    remark && `*${remark}*`,
    notes.length > 0 && `Sources:\n\n${notes.join("\n")}`,
    summary && `Check: ${summary}`,
    marks.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A thread's current branch as Markdown, with each answer's sources under it. */
export async function exportThread(actor: Actor, threadId: string): Promise<{ title: string; markdown: string }> {
  const { title, messages } = await viewThread(actor, threadId);
  return { title, markdown: `${[`# ${plain(title)}`, ...messages.map(section)].join("\n\n")}\n` };
}
