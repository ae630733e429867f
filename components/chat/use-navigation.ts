import { useCallback, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { goToMessageAction } from "@/app/actions/chat";
import { useToast } from "@/components/ui/toasts";
import { preceding, replacing, succeeding } from "./thread-pages";
import type { Conversation } from "./use-conversation";
import { type FollowScroll, useFollowScroll } from "./use-follow-scroll";

export interface Navigation extends FollowScroll {
  /** The message that a link led to. */
  linked: string | undefined;
  /** Before the conversation moves on: a reload must not lead back to that message's branch. */
  dropLink(): void;
  loadEarlier(): Promise<boolean>;
  loadLater(): Promise<boolean>;
  toLatest(): Promise<void>;
}

/** Moving about in a thread: by scrolling, which loads more of it, and by a link to a message on any branch. */
export function useNavigation({ thread, act, read, show }: Conversation): Navigation {
  const scroll = useFollowScroll();
  const { setFollowing, scroller } = scroll;
  const [linked, setLinked] = useState<{ id: string }>();
  const { id, messages } = thread;
  const toast = useToast();
  const dropLink = useCallback(() => {
    setLinked(undefined);
    if (location.hash) history.replaceState(null, "", location.pathname);
  }, []);

  useEffect(() => {
    const open = async (): Promise<void> => {
      const messageId = /^#([\da-f-]{36})$/.exec(location.hash)?.[1];
      if (!messageId) return;
      const going = document.getElementById(messageId) ? undefined : goToMessageAction(id, messageId);
      if (going && !(await act(going, replacing))) return;
      setLinked({ id: messageId });
      const result = await going;
      const left = result && !result.error && result.value.left;
      const undo = (): unknown => left && act(goToMessageAction(id, left), replacing).then(dropLink);
      if (left)
        toast({ text: "That message is in another version of this thread, which is now shown.", undo, seconds: 30 });
    };
    void open();
    addEventListener("hashchange", open);
    return () => removeEventListener("hashchange", open);
  }, [id, act, toast, dropLink]);
  useEffect(() => {
    const element = linked && document.getElementById(linked.id);
    if (!element) return;
    setFollowing(false);
    element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "center" });
    element.focus({ preventScroll: true });
  }, [linked, setFollowing]);

  const toLatest = async (): Promise<void> => {
    const result = thread.later ? await read() : undefined;
    if (result && !result.error) flushSync(() => show(result.value, replacing));
    setFollowing(true);
  };
  const load = async (side: "before" | "after"): Promise<boolean> => {
    const edge = messages.at(side === "before" ? 0 : -1)?.id ?? "";
    const result = await read({ [side]: edge });
    if (!document.getElementById(edge)) return true;
    // The branch was changed in another tab.
    if (result.error?.code === "conflict") return toLatest().then(() => true);
    if (result.error) return false;
    if (side === "after") setFollowing(false);
    // Not every browser keeps its place when content is added above.
    const top = (): number => document.getElementById(edge)?.getBoundingClientRect().top ?? 0;
    const was = top();
    flushSync(() => show(result.value, side === "before" ? preceding : succeeding));
    scroller.current?.scrollBy({ top: top() - was });
    return true;
  };

  return {
    ...scroll,
    linked: linked?.id,
    dropLink,
    loadEarlier: () => load("before"),
    loadLater: () => load("after"),
    toLatest,
  };
}
