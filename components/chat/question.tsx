import type { ReactNode } from "react";

export function Question({ id, text, speaker }: { id?: string; text: string; speaker?: string }): ReactNode {
  return (
    <article
      id={id}
      aria-label={speaker ?? "You"}
      dir="auto"
      className="max-h-96 max-w-[85%] self-end overflow-y-auto rounded-2xl bg-ink/6 px-4 py-2.5 text-[0.9375rem] leading-6 wrap-break-word whitespace-pre-wrap target:bg-tint"
    >
      {speaker && <span className="block text-xs font-medium text-muted">{speaker}</span>}
      {text}
    </article>
  );
}
