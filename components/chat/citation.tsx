"use client";

import { TriangleAlert } from "lucide-react";
import { Tooltip } from "radix-ui";
import { createContext, type ReactNode, use } from "react";
import { clip } from "@/lib/text";
import { labelOf } from "@/lib/turn/evidence/source-labels";
import type { Source } from "@/lib/turn/evidence/sources";
import type { Doubt } from "@/lib/turn/verify/support";

export interface Citing {
  sources: Source[];
  doubts?: Doubt[];
  onOpen(source: Source): void;
}

export const CitingContext = createContext<Citing>({ sources: [], onOpen: () => {} });

/** Shows on hover and on focus. */
function Preview({ trigger, children }: { trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Tooltip.Provider delayDuration={150}>
      <Tooltip.Root>
        {/* Word joiners keep a mark on the line of the word before it, and of the full stop after it. */}
        <span className="whitespace-nowrap before:content-['\2060'] after:content-['\2060']">
          <Tooltip.Trigger asChild>{trigger}</Tooltip.Trigger>
        </span>
        <Tooltip.Portal>
          <Tooltip.Content
            sideOffset={6}
            collisionPadding={12}
            className="z-20 max-w-[min(26rem,90vw)] rounded-xl border bg-card p-3 shadow-lg"
          >
            {children}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}

/** A footnote mark, given its number, or the mark of a doubted sentence, given "?" and the doubt's index. */
export function Citation({ children }: { children?: ReactNode }): ReactNode {
  const { sources, doubts, onOpen } = use(CitingContext);
  const mark = String(children).trim();
  const doubt = mark.startsWith("?") ? doubts?.[Number(mark.slice(1))] : undefined;
  if (doubt) {
    const warning = `Check this against its source. ${doubt.reason}`;
    return (
      <Preview
        trigger={
          <button type="button" aria-label={warning} className="px-1 text-accent">
            <TriangleAlert size={14} aria-hidden />
          </button>
        }
      >
        {warning}
      </Preview>
    );
  }

  const source = sources[Number(mark) - 1];
  if (!source) return String(children).replace(mark, `[${mark}]`);
  const trigger = (
    <button
      type="button"
      aria-label={`Source ${mark}: ${labelOf(source)}`}
      aria-disabled={source.removed}
      onClick={() => source.removed || onOpen(source)}
      className="relative -top-1.5 -mx-0.5 rounded px-1 font-sans text-[0.7rem] leading-4 font-semibold text-accent hover:bg-tint aria-disabled:text-muted"
    >
      {mark}
    </button>
  );
  return (
    <Preview trigger={trigger}>
      <p className="truncate text-xs text-muted">{labelOf(source)}</p>
      {source.text && (
        <p dir="auto" className="mt-1 line-clamp-[12] font-serif leading-snug">
          {clip(source.text, 900)}
        </p>
      )}
    </Preview>
  );
}
