import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { When } from "@/components/ui/when";

interface Props {
  address: string;
  /** What is shown, to go before its date: "Copy of". */
  what: string;
  at: Date | string;
}

/** Where on the web some stored words came from, and when. */
export function WebOrigin({ address, what, at }: Props): ReactNode {
  return (
    <p className="flex shrink-0 flex-wrap items-center gap-x-4 border-b px-5 py-2 text-muted">
      <span className="flex min-w-0 flex-1 basis-56 items-center gap-2">
        <Globe size={14} aria-hidden className="shrink-0" />
        <a href={address} title={address} dir="ltr" target="_blank" rel="noreferrer noopener" className="truncate link">
          {address}
        </a>
      </span>
      <span>
        {what} <When at={at} />
      </span>
    </p>
  );
}
