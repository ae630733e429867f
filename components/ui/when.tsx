import type { ReactNode } from "react";

/** A day, as the reader's browser writes it. JSON brings dates as text. */
export function When({ at }: { at: Date | string }): ReactNode {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} suppressHydrationWarning>
      {date.toLocaleDateString(undefined, { dateStyle: "medium" })}
    </time>
  );
}
