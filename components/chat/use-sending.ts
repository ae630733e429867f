import { useState } from "react";
import { sendAction } from "@/app/actions/chat";
import type { Conversation } from "./use-conversation";

export interface Sending {
  /** Sent, and not yet acknowledged. */
  waiting: { key: number; text: string }[];
  send(text: string, check?: boolean, idempotencyKey?: string): Promise<boolean>;
}

let nextKey = 0;

export function useSending(
  { thread, read }: Conversation,
  begin: (call: ReturnType<typeof sendAction>) => Promise<boolean>,
): Sending {
  const [waiting, setWaiting] = useState<Sending["waiting"]>([]);
  const send = async (text: string, check?: boolean, idempotencyKey?: string): Promise<boolean> => {
    const key = nextKey++;
    const lastAsked = thread.messages.findLast(({ role }) => role === "user")?.id;
    setWaiting((all) => [...all, { key, text }]);
    let stored = await begin(
      sendAction(thread.id, {
        text,
        check,
        idempotencyKey,
        seen: thread.later ? undefined : thread.messages.at(-1)?.id,
      }),
    );
    if (!stored && !thread.later) {
      // It may be only the reply that was lost.
      const result = await read();
      const asked = result.error ? undefined : result.value.messages.findLast(({ role }) => role === "user");
      stored = asked?.text === text.trim() && asked.id !== lastAsked;
    }
    setWaiting((all) => all.filter((each) => each.key !== key));
    return stored;
  };
  return { waiting, send };
}
