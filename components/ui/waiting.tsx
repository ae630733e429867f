import type { ReactNode } from "react";
import { Problem } from "./field";

/** Stands in for something that has not been read yet. */
export function Waiting({ failed }: { failed: boolean }): ReactNode {
  return failed ? (
    <Problem>This could not be loaded. Check that Footnote is running, then reload the page.</Problem>
  ) : (
    <p className="mt-4 text-muted">Loading…</p>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="mt-10 font-serif text-lg text-muted">{children}</p>;
}
