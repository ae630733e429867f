"use client";

import { type ReactNode, useEffect, useState } from "react";
import type { Step } from "@/lib/runs/events";

/** What the run is doing, with a countdown if it is waiting. */
export function StepLine({ step: { label, until } }: { step: Step }): ReactNode {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const update = (): void => setSeconds(Math.ceil(((until ?? 0) - Date.now()) / 1000));
    update();
    const timer = setInterval(update, 250);
    return () => clearInterval(timer);
  }, [until]);
  return (
    <p className="flex items-center gap-2 py-1 text-muted">
      <span aria-hidden className="size-1.5 shrink-0 rounded-full bg-accent motion-safe:animate-pulse" />
      <span>
        {label}
        {seconds > 0 ? ` ${seconds} s` : "…"}
      </span>
    </p>
  );
}
