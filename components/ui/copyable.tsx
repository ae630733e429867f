import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="flex items-start gap-2">
      <code dir="ltr" className="min-w-0 flex-1 py-1.5 font-mono text-[0.8125rem] whitespace-pre-wrap wrap-anywhere">
        {text}
      </code>
      <CopyButton label={label} text={() => text} />
    </div>
  );
}

/** A secret that has just been made. */
export function ShownOnce({ what, secret }: { what: string; secret: string }): ReactNode {
  return (
    <div className="my-3 rounded-xl bg-tint px-4 py-3">
      <p className="wrap-anywhere">Copy {what} now. It is not shown again.</p>
      <Copyable label={`Copy ${what}`} text={secret} />
    </div>
  );
}
