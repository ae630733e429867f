import type { ReactNode } from "react";

export function Wordmark(): ReactNode {
  return (
    <span className="font-serif font-semibold tracking-tight">
      Footnote
      <span aria-hidden className="text-accent">
        *
      </span>
    </span>
  );
}
