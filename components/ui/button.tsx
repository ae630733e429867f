"use client";

import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const LOOKS = {
  primary: "bg-accent text-paper enabled:hover:opacity-90",
  plain: "border bg-card enabled:hover:bg-shelf",
  quiet: "text-muted enabled:hover:bg-ink/5 enabled:hover:text-ink",
};

type Props = ComponentProps<"button"> & { look?: keyof typeof LOOKS };

const BASE = "inline-flex shrink-0 items-center justify-center rounded-lg transition-colors disabled:opacity-40";

/** A double click presses it once. */
export function Button({ look = "plain", className = "", onClick, ...props }: Props): ReactNode {
  return (
    <button
      type="button"
      className={`${BASE} h-8 gap-1.5 px-3 font-medium whitespace-nowrap pointer-coarse:h-11 ${LOOKS[look]} ${className}`}
      onClick={(event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...props}
    />
  );
}

export function IconButton({
  icon: Icon,
  label,
  look = "quiet",
  className = "",
  ...props
}: Props & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={`${BASE} size-8 pointer-coarse:size-11 ${LOOKS[look]} ${className}`}
      {...props}
    >
      <Icon size={16} aria-hidden />
    </button>
  );
}
