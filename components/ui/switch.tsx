import type { ComponentProps, ReactNode } from "react";

export function Switch({ on, ...props }: { on: boolean } & ComponentProps<"button">): ReactNode {
  return (
    <button type="button" role="switch" aria-checked={on} className="-m-1.5 shrink-0 rounded-full p-1.5" {...props}>
      <span
        className={`block h-5 w-9 rounded-full border border-transparent p-px transition-colors ${on ? "bg-accent" : "bg-muted/60"}`}
      >
        <span
          className={`block size-4 rounded-full border bg-card transition-transform ${on ? "translate-x-4" : ""}`}
        />
      </span>
    </button>
  );
}
