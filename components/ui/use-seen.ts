import { type RefObject, useEffect, useRef, useState } from "react";

/** Whether an element has been on screen yet, for work that can wait until then. */
export function useSeen<Target extends Element>(): [ref: RefObject<Target | null>, seen: boolean] {
  const ref = useRef<Target>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (seen || !ref.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [seen]);
  return [ref, seen];
}
