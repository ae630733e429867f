"use client";

import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button } from "./button";

/**
 * The edge of a list that goes on. It loads more when it is scrolled near, or pressed. `edge` names the item beside it,
 * and `onMore` resolves to whether it worked.
 */
export function More({ edge, label, onMore }: { edge: string; label: string; onMore(): Promise<boolean> }): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const [state, setState] = useState<"loading" | "failed">();
  const load = async (): Promise<void> => {
    if (state === "loading") return;
    setState("loading");
    setState((await onMore()) ? undefined : "failed");
  };
  const onNear = useEffectEvent(load);
  useEffect(() => {
    if (!button.current || !edge || state) return;
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && onNear(), {
      root: button.current.closest(".overflow-y-auto"),
      rootMargin: "600px",
    });
    observer.observe(button.current);
    return () => observer.disconnect();
  }, [edge, state]);
  return (
    <Button ref={button} look="quiet" className="w-full font-normal [overflow-anchor:none]" onClick={load}>
      {state === "failed" ? "That could not be loaded. Try again" : state ? "Loading…" : label}
    </Button>
  );
}
