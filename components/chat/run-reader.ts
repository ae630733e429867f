import { type RunEvent, type Step, withToolUse } from "@/lib/runs/events";
import type { MessageView } from "@/lib/runs/views";

/** What a run's events have added up to so far. */
export interface Progress {
  runId: string;
  /** How many events that is, and so where to go on from. */
  seen: number;
  step?: Step;
  /** Text has been taken back, so the stored copy may be longer and still older. */
  retracted?: boolean;
  answer: Partial<MessageView>;
}

/** Streams are short, so that a browser's six connections are never all taken, and a dead one is noticed. */
const STREAM_SECONDS = 5;
const SILENCE_MS = 10_000;

export function advance(progress: Progress, event: RunEvent): Progress {
  const { answer } = progress;
  const next = { ...progress, seen: progress.seen + 1 };
  const change = (changes: Partial<MessageView>): Progress => ({ ...next, answer: { ...answer, ...changes } });
  if (event.type === "data-step") return { ...next, step: event.data };
  if (event.type === "data-answer") return change(event.data);
  if (event.type === "data-tool") return change({ tools: withToolUse(answer.tools, event.data) });
  if (event.type === "data-call") return change({ calls: withToolUse(answer.calls, event.data) });
  if (event.type === "data-reasoning") return change({ reasoning: (answer.reasoning ?? "") + event.data });
  if (event.type === "data-retract") return { ...change({ text: answer.text?.slice(0, event.data) }), retracted: true };
  if (event.type === "text-delta") return { ...change({ text: (answer.text ?? "") + event.delta }), step: undefined };
  return next;
}

/** Events are replayed from the first, so after a reload they have the stored text to catch up with. */
export function withProgress(stored: MessageView, { answer, retracted }: Progress): MessageView {
  const longer = (a = "", b = ""): string => (a.length > b.length ? a : b);
  return {
    ...stored,
    ...answer,
    calls: answer.calls ? answer.calls.reduce(withToolUse, stored.calls ?? []) : stored.calls,
    text: longer(answer.text, retracted ? "" : stored.text),
    reasoning: longer(answer.reasoning, stored.reasoning),
  };
}

function openStream({ runId, seen }: Progress): ReadableStream<RunEvent> {
  const source = new EventSource(`/api/v1/runs/${runId}/events?from=${seen}&seconds=${STREAM_SECONDS}`);
  return new ReadableStream({
    start(controller) {
      source.onmessage = ({ data }) => {
        if (data !== "[DONE]") return controller.enqueue(JSON.parse(data));
        source.close();
        controller.close();
      };
      source.onerror = () => {
        source.close();
        controller.error(new Error("The connection was lost."));
      };
    },
    cancel: () => source.close(),
  });
}

/** Reads a run's events until it ends or the signal aborts. Resolves to false if the connection gave out first. */
export async function readRun(
  from: Progress,
  opening: ReadableStream<RunEvent> | undefined,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<boolean> {
  let progress = from;
  for (let stream = opening; !signal.aborted; stream = undefined) {
    const reader = (stream ?? openStream(progress)).getReader();
    // Cancelling an action's stream would only make React's own writes to it fail.
    const leave = (): void => void (stream ? reader.releaseLock() : reader.cancel().catch(() => {}));
    const cutOff = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
    cutOff.addEventListener("abort", leave);
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (signal.aborted || next.value.type === "data-turn") return true;
        if (next.value.type === "error") return false;
        progress = advance(progress, next.value);
        onProgress(progress);
      }
      if (cutOff.aborted) return false;
    } catch {
      return false;
    } finally {
      cutOff.removeEventListener("abort", leave);
      leave();
    }
  }
  return true;
}
