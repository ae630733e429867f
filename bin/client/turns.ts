import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Approval } from "@/lib/runs/approvals";
import type { RunEvent } from "@/lib/runs/events";
import type { Turn } from "@/lib/runs/views";
import { clip, count } from "@/lib/text";
import { markLines } from "@/lib/turn/verify/verdicts";
import { visible } from "@/lib/visible";
import { AnswerPrinter } from "./answer-printer";
import type { Api } from "./api";
import { CommandError, EXIT, note, print, progress, safeJson, write } from "./terminal";

export type Choice = { decision: "approve" | "always" | "decline"; query?: string };
/** Nothing leaves the approval waiting. */
export type Decide = (approval: Approval, turn: Turn) => Promise<Choice | undefined>;

export function describeApproval(approval: Approval): string {
  const caution = approval.caution ? ` You always allow it, but ${approval.caution}.` : "";
  if (approval.kind === "web") {
    const { addresses, provider, query, pages } = approval;
    if (addresses) return addresses.map((address) => `Fetch ${visible(address)}`).join("\n");
    const reads = pages ? `\nUp to ${count(pages, "page")} that it finds will be fetched and read.` : "";
    return `${caution && `${caution.trim()}\n`}Search ${provider} for: ${visible(query)}${reads}`;
  }
  const { tool, input, record, earlier = [] } = approval;
  return [
    `Use ${tool} with this input?${caution}`,
    JSON.stringify(input, null, 2),
    ...(record ? [`It is about: ${Object.values(record).join(", ")}`] : []),
    ...earlier.map((call) => `Done for the earlier version, and not undone: ${call.title} ${call.input}`),
  ]
    .map(visible)
    .join("\n");
}

/** Writes an answer as it comes. */
async function follow(api: Api, path: string, body: object, printer: AnswerPrinter): Promise<Turn> {
  if (api.options.json) return api.json("POST", path, body);
  const reply = await api.request("POST", path, body, { accept: "text/event-stream" });
  let [turn, midLine]: [Turn | undefined, boolean] = [undefined, false];
  const show = (text: string): void => {
    if (!text) return;
    write(text);
    midLine = !text.endsWith("\n");
  };
  const endLine = (): void => {
    show(printer.flush());
    if (midLine) print("");
    midLine = false;
  };
  const events = reply.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()) ?? [];
  try {
    for await (const { data } of events) {
      const event: RunEvent = data === "[DONE]" ? { type: "finish" } : JSON.parse(data);
      if (event.type === "data-turn") turn = event.data;
      if (event.type === "data-step" && !midLine) progress(`${event.data.label}…`);
      if (event.type === "data-answer") printer.sources = event.data.sources;
      if (event.type === "text-delta") show(printer.push(event.delta));
      if (event.type === "data-retract") {
        endLine();
        printer.retract(event.data);
        note("That was the model’s reasoning. Its answer follows.");
      }
      if (event.type === "data-call" && /^(done|failed|unknown)$/.test(event.data.status)) {
        endLine();
        note(`${event.data.title}: ${clip(event.data.text ?? "", 400)}`);
      }
    }
  } catch {} // reported below
  endLine();
  progress();
  if (!turn)
    throw new CommandError(
      "The connection was lost. What there is of the answer is kept in its thread.",
      EXIT.unreachable,
      "unavailable",
    );
  return turn;
}

/** Sends a message, and sees it through its approvals. Ctrl+C stops the answer, and keeps what there is of it. */
export async function converse(
  api: Api,
  threadId: string,
  message: { text: string; check?: boolean },
  decide: Decide,
): Promise<Turn> {
  let printer = new AnswerPrinter();
  async function run(path: string, body: object): Promise<Turn> {
    const stop = (): void => void api.request("POST", `/threads/${threadId}/stop`).catch(() => {});
    process.once("SIGINT", stop); // a second one leaves at once
    try {
      printer = new AnswerPrinter();
      return await follow(api, path, body, printer);
    } finally {
      process.off("SIGINT", stop);
    }
  }
  let turn = await run(`/threads/${threadId}/messages`, message);
  for (let shown = ""; ; ) {
    const { approval } = turn;
    // After a tool's approval the same answer goes on, and a declined search leaves the one that was there.
    if (!api.options.json && approval?.kind !== "tool" && turn.text !== shown) {
      const sources = printer.closingLines(turn);
      if (sources.length) print(`\n${sources.join("\n")}`, "dim");
      const marks = markLines(turn).join("\n");
      if (marks) note(marks, turn.doubts?.length ? "yellow" : "dim");
      for (const notice of turn.notices ?? []) note(notice);
      shown = turn.text;
    }
    const choice = approval && (await decide(approval, turn));
    if (!choice) break;
    turn = await run(`/approvals/${approval.id}`, choice);
  }
  if (api.options.json) print(safeJson({ threadId, ...turn }));
  else if (turn.error) note(turn.error, "red");
  return turn;
}
