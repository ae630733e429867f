import type { ComponentProps, ReactNode, RefObject } from "react";
import { Advice } from "./advice";
import { isComposing } from "./keys";

const BOX = "w-full min-w-0 rounded-lg border bg-card px-3 outline-offset-0";

export function Input({ className = "", ...props }: ComponentProps<"input">): ReactNode {
  return <input dir="auto" autoComplete="off" className={`${BOX} h-8 pointer-coarse:h-11 ${className}`} {...props} />;
}

export function TextArea(props: ComponentProps<"textarea">): ReactNode {
  return <textarea dir="auto" className={`${BOX} py-2`} {...props} />;
}

export function Problem({ children }: { children: ReactNode }): ReactNode {
  return children ? (
    <p role="alert" className="mt-2 text-accent">
      {typeof children === "string" ? <Advice>{children}</Advice> : children}
    </p>
  ) : null;
}

/** Edits one line in place. Enter saves, and Escape or leaving without a change cancels. */
export function InlineEdit({
  label,
  value,
  maxLength,
  onDone,
  returnTo,
}: {
  label: string;
  value: string;
  maxLength: number;
  onDone(changed?: string): void;
  /** What takes the focus when a key has ended the edit. */
  returnTo?: RefObject<HTMLElement | null>;
}): ReactNode {
  const finish = (text: string): void => onDone(text.trim() && text !== value ? text : undefined);
  return (
    <Input
      aria-label={label}
      defaultValue={value}
      maxLength={maxLength}
      autoFocus
      onFocus={(event) => event.currentTarget.select()}
      onBlur={(event) => finish(event.currentTarget.value)}
      onKeyDown={(event) => {
        const { key, currentTarget } = event;
        if ((key !== "Enter" && key !== "Escape") || isComposing(event)) return;
        event.preventDefault();
        if (key === "Escape") currentTarget.value = value;
        currentTarget.blur();
        setTimeout(() => returnTo?.current?.focus());
      }}
    />
  );
}

export function Select({ className = "", ...props }: ComponentProps<"select">): ReactNode {
  return (
    <select className={`h-8 min-w-0 pointer-coarse:h-11 rounded-lg border bg-card px-2 ${className}`} {...props} />
  );
}

export function Checkbox({ children, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <label className="flex items-start gap-2.5">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-accent" {...props} />
      <span>{children}</span>
    </label>
  );
}
