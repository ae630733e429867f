"use client";

import { CircleHelp, TriangleAlert } from "lucide-react";
import { Tooltip } from "radix-ui";
import { createContext, type ReactNode, use } from "react";
import { clip } from "@/lib/text";
import { labelOf } from "@/lib/turn/evidence/source-labels";
import type { Source, Span } from "@/lib/turn/evidence/sources";
import { type CheckedSentence, VERDICT_LABELS } from "@/lib/turn/verify/verdicts";
import { groundsIn, HighlightedWords, type OpenedSource, openedAt } from "./highlighted-words";

export interface Citing {
  sources: Source[];
  sentences?: CheckedSentence[];
  /** The numbers of the cited sources, as they are first used. A footnote's own number is its place here. */
  order: number[];
  onOpen(source: OpenedSource): void;
}

export const CitingContext = createContext<Citing>({ sources: [], order: [], onOpen: () => {} });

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

/** The sign after a marked sentence, given the sentence's index. */
export function Mark({ children }: { children?: ReactNode }): ReactNode {
  const sentence = use(CitingContext).sentences?.[Number(children)];
  if (!sentence) return null;
  const warning = `${VERDICT_LABELS[sentence.verdict]}. ${sentence.reason}`;
  const Icon = sentence.verdict === "contradicted" ? TriangleAlert : CircleHelp;
  return (
    <Preview
      trigger={
        <button
          type="button"
          aria-label={warning}
          className="px-1 text-accent pointer-coarse:-my-4 pointer-coarse:px-2 pointer-coarse:py-4"
        >
          <Icon size={14} aria-hidden />
        </button>
      }
    >
      {warning}
      {sentence.quote && (
        <p dir="auto" className="mt-1 font-serif leading-snug">
          “{sentence.quote}”
        </p>
      )}
    </Preview>
  );
}

/** How much of a passage its preview has before the words that matter, and in all. */
const PREVIEW = { before: 120, characters: 700 };

/** A footnote mark, given its source's number and its sentence's index. */
export function Citation({ children }: { children?: ReactNode }): ReactNode {
  const { sources, sentences, order, onOpen } = use(CitingContext);
  const [number = 0, index] = String(children).split(" ").map(Number);
  const cited = sources[number - 1];
  if (!cited) return null;
  const grounds = groundsIn(index === undefined ? sentences : sentences?.slice(index, index + 1), number - 1);
  const source = openedAt(cited, grounds);
  const mark = order.indexOf(number) + 1;
  const trigger = (
    <button
      type="button"
      aria-label={`Source ${mark}: ${labelOf(source)}`}
      aria-disabled={source.removed}
      onClick={() => source.removed || onOpen(source)}
      className="relative -top-1.5 -mx-0.5 rounded px-1 font-sans text-[0.7rem] leading-4 font-semibold text-accent hover:bg-tint aria-disabled:text-muted pointer-coarse:-my-3.5 pointer-coarse:min-w-7 pointer-coarse:py-3.5 pointer-coarse:text-[0.8125rem]"
    >
      {mark}
    </button>
  );
  const first = grounds[0]?.span[0] ?? 0;
  const from = first > PREVIEW.before ? source.text.indexOf(" ", first - PREVIEW.before) + 1 : 0;
  const within: Span = [Math.min(from, first), from + clip(source.text.slice(from), PREVIEW.characters).length];
  return (
    <Preview trigger={trigger}>
      <p className="truncate text-xs text-muted">{labelOf(source)}</p>
      {source.text && (
        <p dir="auto" className="mt-1 line-clamp-[12] font-serif leading-snug whitespace-pre-wrap">
          {from > 0 && "…"}
          <HighlightedWords
            text={source.text.replaceAll("\t", "\u2003")}
            highlights={source.highlights}
            within={within}
          />
          {within[1] < source.text.length && "…"}
        </p>
      )}
    </Preview>
  );
}
