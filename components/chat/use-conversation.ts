import { startTransition, useCallback, useEffect, useRef, useState } from "react";
import type { Following } from "@/app/actions/chat";
import type { Result } from "@/app/actions/result";
import { announceChange, useThreadChanges } from "@/components/threads/changes";
import { readJson } from "@/components/ui/read-json";
import { settle } from "@/components/ui/use-action";
import { PAGE_SIZES } from "@/lib/limits";
import type { MessageView, ThreadView } from "@/lib/runs/views";
import { type Progress, readRun } from "./run-reader";
import { refreshing } from "./thread-pages";

export type Join = (shown: ThreadView, page: ThreadView) => ThreadView;

export interface Conversation {
  thread: ThreadView;
  /** Of the run that is in progress. */
  progress: Progress | undefined;
  reconnecting: boolean;
  /** Deleted, while it was open. */
  gone: boolean;
  error: string | undefined;
  /** Awaits a chat action, then follows the thread until no run is in progress. Resolves at once to whether the action succeeded. */
  act(call: Promise<Result<Following>>, join: Join): Promise<boolean>;
  /** Reads a page of messages: the last, unless the query names another. */
  read(query?: Record<string, string>): Promise<Result<ThreadView>>;
  show(page: ThreadView, join: Join): void;
}

/** Drawing for every token would leave no time for the keyboard. */
const DRAW_MS = 50;
const RECONNECT_MS = 1_000;

const asStopped = (message: MessageView): MessageView =>
  message.status === "running" ? { ...message, status: "stopped" } : message;

/** The server has the truth about a thread. This shows it, and follows its run. */
export function useConversation(initial: ThreadView): Conversation {
  const { id } = initial;
  const [thread, setThread] = useState(initial);
  const [progress, setProgress] = useState<Progress>();
  const [link, setLink] = useState<"up" | "reconnecting" | "gone">("up");
  const [error, setError] = useState<string>();
  const [me] = useState(() => String(Math.random()));
  const following = useRef<{ stop?: AbortController; progress?: Progress; drawing?: boolean; closed?: boolean }>({});

  const read = useCallback<Conversation["read"]>(
    (query) =>
      readJson(`/api/v1/threads/${id}?${new URLSearchParams({ limit: String(PAGE_SIZES.messages), ...query })}`),
    [id],
  );
  const show = useCallback<Conversation["show"]>((page, join) => setThread((shown) => join(shown, page)), []);

  const follow = useCallback(
    async (first?: Following) => {
      const state = following.current;
      if (state.closed) return;
      state.stop?.abort();
      state.stop = new AbortController();
      const { signal } = state.stop;
      const onProgress = (latest: Progress): void => {
        state.progress = latest;
        if (state.drawing) return;
        state.drawing = true;
        setTimeout(() => {
          state.drawing = false;
          startTransition(() => setProgress(state.progress));
        }, DRAW_MS);
      };

      let waited = false;
      for (let given = first; !signal.aborted; given = undefined) {
        const result: Result<ThreadView> = given ? { value: given.thread } : await read();
        if (signal.aborted) return;
        if (result.error?.code === "not_found" || result.error?.code === "unauthorized") {
          setThread((shown) => ({ ...shown, runId: null, approval: null, messages: shown.messages.map(asStopped) }));
          return setLink("gone");
        }
        // What failed while the server was away, or because of a run that has ended since, is no longer news.
        if (!result.error && waited) setError(undefined);
        waited = true;
        setLink(result.error ? "reconnecting" : "up");
        if (!result.error) {
          const { runId } = result.value;
          if (!given) show(result.value, refreshing);
          if (!runId) return;
          const from =
            state.progress?.runId === runId && !given?.stream ? state.progress : { runId, seen: 0, answer: {} };
          if (await readRun(from, given?.stream, signal, onProgress)) continue;
        }
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    },
    [read, show],
  );

  useEffect(() => {
    const state = following.current;
    state.closed = false;
    void follow();
    return () => {
      state.closed = true;
      state.stop?.abort();
    };
  }, [follow]);
  useThreadChanges(({ threadId = id, by }) => threadId === id && by !== me && follow());

  const act = useCallback<Conversation["act"]>(
    async (call, join) => {
      setError(undefined);
      const result = await settle(call);
      if (result.error) setError(result.error.message);
      else show(result.value.thread, join);
      void follow(result.error ? undefined : result.value);
      announceChange(id, me);
      return !result.error;
    },
    [follow, show, id, me],
  );

  const current = progress?.runId === thread.runId ? progress : undefined;
  return {
    thread,
    progress: current,
    reconnecting: link === "reconnecting",
    gone: link === "gone",
    error,
    act,
    read,
    show,
  };
}
