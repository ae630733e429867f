import { useCallback, useEffect, useRef, useState } from "react";
import { continueAction, type Following, followAction } from "@/app/actions/chat";
import type { Result } from "@/app/actions/result";
import { settle } from "@/components/ui/use-action";
import type { RunEvent, Step } from "@/lib/chat/runs/events";
import type { MessageView, ThreadView } from "@/lib/chat/views";

export interface Conversation {
  thread: ThreadView;
  step: Step | undefined;
  error: string | undefined;
  /** Awaits a chat action, then follows the thread until no run is in progress. Resolves at once to whether the action succeeded. */
  act(call: Promise<Result<Following>>): Promise<boolean>;
}

/** The server has the truth about a thread. This shows it, and lays a run's events over its last message. */
export function useConversation(initial: ThreadView): Conversation {
  const [thread, setThread] = useState(initial);
  const [step, setStep] = useState<Step>();
  const [error, setError] = useState<string>();
  /** Counts the times that following has begun. A loop ends when a later one has started. */
  const generation = useRef(0);

  const follow = useCallback(
    async (first: Result<Following> | undefined) => {
      const mine = ++generation.current;
      const current = (): boolean => generation.current === mine;
      const changeAnswer = (change: (answer: MessageView) => Partial<MessageView>): void =>
        setThread((view) => ({
          ...view,
          messages: view.messages.map((message) =>
            message.status === "running" ? { ...message, ...change(message) } : message,
          ),
        }));

      async function read(runId: string, opening: ReadableStream<RunEvent>): Promise<void> {
        let streamed = "";
        let seen = 0;
        for (let stream = opening; ; ) {
          const reader = stream.getReader();
          for (let next = await reader.read(); !next.done; next = await reader.read()) {
            const event = next.value;
            seen++;
            if (!current() || event.type === "finish" || event.type === "error") return;
            if (event.type === "data-step") setStep(event.data);
            if (event.type === "data-answer") changeAnswer(() => event.data);
            if (event.type !== "text-delta") continue;
            streamed += event.delta;
            const text = streamed;
            // Events are replayed from the first, so after a reload they have the stored text to catch up with.
            changeAnswer((answer) => (text.length > answer.text.length ? { text } : {}));
          }
          const rest = current() ? await continueAction(runId, seen) : undefined;
          if (!rest || rest.error) return;
          stream = rest.value;
        }
      }

      for (let result = first; current(); result = undefined) {
        result ??= await settle(followAction(initial.id));
        if (!current()) return;
        if (result.error) {
          if (result.error.code === "not_found" || result.error.code === "unauthorized")
            return setError(result.error.message);
          setStep({ label: "Reconnecting" });
          await new Promise((resolve) => setTimeout(resolve, 1_000));
          continue;
        }
        setThread(result.value.thread);
        setStep(undefined);
        if (!result.value.stream) return;
        await read(result.value.thread.runId ?? "", result.value.stream).catch(() => {}); // however the stream ends, the server is asked where things stand
      }
    },
    [initial.id],
  );

  useEffect(() => {
    void follow(undefined);
    return () => void generation.current++;
  }, [follow]);

  const act = useCallback(
    async (call: Promise<Result<Following>>) => {
      setError(undefined);
      const result = await settle(call);

      if (result.error) setError(result.error.message);
      void follow(result.error ? undefined : result);
      return !result.error;
    },
    [follow],
  );

  return { thread, step, error, act };
}
