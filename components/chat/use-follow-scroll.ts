import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

export interface FollowScroll {
  scroller: RefObject<HTMLDivElement | null>;
  /** The end is well out of sight. */
  away: boolean;
  /** Goes to the end and stays there, or lets go of it. */
  setFollowing(following: boolean): void;
}

/** Keeps a scroller at its end while its content grows, until the person scrolls up. */
export function useFollowScroll(): FollowScroll {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const distance = (): number => element.scrollHeight - element.scrollTop - element.clientHeight;
    const settle = (): void => {
      if (following.current) element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
      setAway(distance() > 120);
    };
    let lastTop = 0;
    const listening = new AbortController();
    element.addEventListener(
      "scroll",
      () => {
        // Content that shrinks moves the top up as well, but leaves it at the end.
        if (element.scrollTop < lastTop && distance() > 2) following.current = false;
        else if (element.scrollTop > lastTop && distance() < 40) following.current = true;
        lastTop = element.scrollTop;
        setAway(!following.current && distance() > 120);
      },
      listening,
    );
    // What the person unfolds or edits must not be scrolled away from under them.
    element.addEventListener(
      "click",
      ({ target }) => {
        if ((target as Element).closest("summary, [aria-expanded]")) following.current = false;
      },
      listening,
    );
    const observer = new ResizeObserver(settle);
    observer.observe(element.firstElementChild);
    observer.observe(element);
    settle();
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  const setFollowing = useCallback((value: boolean) => {
    following.current = value;
    if (value) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);
  return { scroller, away, setFollowing };
}
