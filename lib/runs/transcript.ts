import type { Actor } from "@/lib/db/client";
import { parseBlocksPausing } from "@/lib/language/markdown";
import { pacer } from "@/lib/pacing";
import { clip, oneLine } from "@/lib/text";
import { citationsInPausing } from "@/lib/turn/evidence/citations";
import { footnoteLines, withFootnoteNumbers } from "@/lib/turn/evidence/source-labels";
import { plain } from "@/lib/turn/generate/quotes";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { markLines } from "@/lib/turn/verify/verdicts";
import { inertPieces, textPieces } from "./inert-markdown";
import { type MessageView, viewThread } from "./views";

const UNFINISHED = {
  running: "Still being written.",
  stopped: "Stopped.",
  failed: "Failed.",
  interrupted: "Interrupted.",
};

function callLine({ title, server, status, input, parts = [] }: ToolCall): string {
  const shown = parts.flatMap((part) =>
    part.type === "figure" ? `${part.label} ${part.value}` : part.type === "file" ? part.name : [],
  );
  const outcome = status === "unknown" ? "outcome unknown" : status === "skipped" ? "not run" : status;
  return `- ${plain(oneLine([`${title}${server ? ` (${server})` : ""}: ${outcome}`, clip(input, 300), ...shown].join(" · ")))}`;
}

async function section(message: MessageView, pause: () => Promise<void>): Promise<string> {
  const { role, speaker, status, erased, calls, text, sources } = message;
  const blocks = sources.length ? await parseBlocksPausing(text, pause) : [];
  const cited = { text, sources, citations: await citationsInPausing(text, sources.length, blocks, pause) };
  let body = "";
  for (const piece of role === "user" ? textPieces(text) : inertPieces(withFootnoteNumbers(cited))) {
    body += piece;
    await pause();
  }
  const notes = footnoteLines(cited, plain).map((line) => `- ${line}`);
  const [summary, ...marks] = markLines(message, plain);
  const remark = erased ? "Deleted along with a memory." : status !== "done" && UNFINISHED[status];
  return [
    `## ${speaker ? plain(speaker) : role === "user" ? "You" : "Footnote"}`,
    calls && `Tools:\n\n${calls.map(callLine).join("\n")}`,
    body.trimEnd(),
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
  const pause = pacer();
  const { title, messages } = await viewThread(actor, threadId);
  const sections = [`# ${plain(title)}`];
  for (const message of messages) sections.push(await section(message, pause));
  return { title, markdown: `${sections.join("\n\n")}\n` };
}
