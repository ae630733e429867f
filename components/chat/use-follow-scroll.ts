import { type RefObject, useEffect, useRef } from "react";

/** Keeps a scroller at its end while its content grows, until the person scrolls up. `resume` goes back to the end. */
export function useFollowScroll(): { scroller: RefObject<HTMLDivElement | null>; resume(): void } {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);

  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const linked = document.getElementById(location.hash.slice(1));
    linked?.scrollIntoView({ block: "center" });
    following.current = !linked;

    let lastTop = element.scrollTop;
    const onScroll = (): void => {
      const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 24;
      following.current = atEnd || (following.current && element.scrollTop >= lastTop);
      lastTop = element.scrollTop;
    };
    const observer = new ResizeObserver(() => following.current && element.scrollTo({ top: element.scrollHeight }));
    observer.observe(element.firstElementChild);
    observer.observe(element);
    element.addEventListener("scroll", onScroll);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, []);

  const resume = (): void => {
    following.current = true;
  };
  return { scroller, resume };
}
