import { useEffect, useEffectEvent, useState } from "react";
import { LIMITS } from "@/lib/limits";
import { type Recording, record, toPcm } from "./microphone";

export type Stage =
  | { name: "asking" }
  | { name: "recording"; seconds: number; level: number; stop(): void }
  | { name: "transcribing"; waitingFor?: string }
  /** With `retry`, what was said is still held. */
  | { name: "failed"; problem: string; retry?(): void };

export const MOST_SECONDS = LIMITS.dictationMinutes * 60;
const ROUTE = "/api/v1/dictation";
const [TICK_MS, RETRY_MS] = [100, 2_000];
const NOTHING_HEARD = "No speech was heard. Check that the right microphone is chosen, and that it is not muted.";
const UNREACHABLE = "Footnote could not be reached. Check that it is running.";

interface Reply {
  text?: string;
  error?: { code: string; message: string };
}

const ask = (request: RequestInit): Promise<Reply> =>
  fetch(ROUTE, request)
    .then((response) => response.json())
    .catch(() => ({ error: { code: "unreachable", message: UNREACHABLE } }));

async function dictate(
  signal: AbortSignal,
  show: (stage: Stage) => void,
  onText: (text: string) => void,
): Promise<void> {
  async function listen(recording: Recording): Promise<Blob> {
    const started = performance.now();
    const timer = setInterval(() => {
      const seconds = (performance.now() - started) / 1_000;
      if (seconds >= MOST_SECONDS) recording.stop();
      else show({ name: "recording", seconds, level: recording.level(), stop: recording.stop });
    }, TICK_MS);
    signal.addEventListener("abort", recording.stop);
    if (signal.aborted) recording.stop();
    return recording.done.finally(() => clearInterval(timer));
  }

  async function send(body: Blob, waitingFor?: string): Promise<void> {
    if (signal.aborted) return;
    show({ name: "transcribing", waitingFor });
    const { text, error } = await ask({ method: "POST", body, signal });
    if (signal.aborted) return;
    if (error?.code === "unavailable") setTimeout(send, RETRY_MS, body, error.message);
    else if (error)
      show({ name: "failed", problem: error.message, retry: () => void prepare().then(() => send(body)) });
    else if (text) onText(text);
    else show({ name: "failed", problem: NOTHING_HEARD });
  }

  const prepare = (): Promise<Reply> => ask({ method: "PUT", signal });
  const recording = await record();
  // The model loads while the person speaks. If it is turned off, they should not speak in vain.
  let refusal: string | undefined;
  void prepare().then(({ error }) => {
    if (error?.code !== "model_unavailable") return;
    refusal = error.message;
    recording.stop();
  });
  const recorded = await listen(recording);
  if (refusal) throw new Error(refusal);
  if (signal.aborted) return;
  show({ name: "transcribing" });
  const sound = await toPcm(recorded, MOST_SECONDS).catch(() => undefined);
  if (!sound?.size) throw new Error(NOTHING_HEARD);
  await send(sound);
}

/** One dictation, which starts with its component and is cancelled with it. */
export function useDictation(onText: (text: string) => void): Stage {
  const [stage, setStage] = useState<Stage>({ name: "asking" });
  const deliver = useEffectEvent(onText);
  useEffect(() => {
    const left = new AbortController();
    const show = (next: Stage): void => void (left.signal.aborted || setStage(next));
    dictate(left.signal, show, deliver).catch(({ message }: Error) => show({ name: "failed", problem: message }));
    return () => left.abort();
  }, []);
  return stage;
}
