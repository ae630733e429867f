"use client";

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { MessageView } from "@/lib/runs/views";
import { labelOf } from "@/lib/turn/evidence/source-labels";
import { rowsAndProse } from "@/lib/turn/verify/rows";
import { type CheckedSentence, type Ground, summaryOf, VERDICT_LABELS, wordingOf } from "@/lib/turn/verify/verdicts";
import { HighlightedWords, openedAt } from "./highlighted-words";
import { useMessageActions } from "./message-actions";

interface Props {
  message: MessageView;
  sentence: CheckedSentence;
}

/** A row means little without its headers, so each of its cells gets a line with its own. */
function SourceWords({ text, ground: { span, cells } }: { text: string; ground: Ground }): ReactNode {
  const row = rowsAndProse(text).find(({ start }) => start === span[0])?.row;
  if (!row) return text.slice(...span);
  return row.cells.map(({ start, end, header }, column) => (
    <span key={start} className="block">
      {column > 0 && header && <span className="text-muted">{header}: </span>}
      <HighlightedWords text={text} within={[start, end]} highlights={cells} />
    </span>
  ));
}

function Contradiction({ message: { id, text, sources }, sentence }: Props): ReactNode {
  const { openSource, rewrite } = useMessageActions();
  const [ground] = sentence.grounds ?? [];
  const source = ground && sources[ground.source];
  const isShown = ground && source && !source.removed;
  return (
    <section
      aria-label="Contradicted sentence"
      className="mt-2 grid gap-x-5 gap-y-2 rounded-xl border p-3 sm:grid-cols-2"
    >
      <div className="min-w-0">
        <p className="font-medium text-accent">{VERDICT_LABELS.contradicted}</p>
        <p dir="auto" className="mt-0.5 font-serif text-[0.9375rem] leading-snug wrap-break-word text-ink">
          {wordingOf(sentence, text, sources.length)}
        </p>
        {isShown && (
          <Button look="plain" className="mt-2" onClick={({ detail }) => detail < 2 && rewrite(id, sentence.start)}>
            Rewrite it
          </Button>
        )}
      </div>
      {isShown ? (
        <div className="min-w-0">
          <button
            type="button"
            className="block max-w-full truncate link"
            onClick={() => openSource(openedAt(source, [ground]))}
          >
            <bdi dir="ltr">{labelOf(source)}</bdi>
          </button>
          <blockquote
            dir="auto"
            className="mt-0.5 font-serif text-[0.9375rem] leading-snug wrap-break-word whitespace-pre-wrap text-ink"
          >
            <SourceWords text={source.text} ground={ground} />
          </blockquote>
        </div>
      ) : (
        <p>{source ? labelOf(source) : "A tool’s result says otherwise."}</p>
      )}
    </section>
  );
}

/** How many of an answer's sentences were confirmed. It unfolds to the others, and a contradicted one is always shown. */
export function Checks({ message }: { message: MessageView }): ReactNode {
  const { text, sources, sentences = [] } = message;
  if (!sentences.length) return null;
  const rest = sentences.filter(({ verdict }) => verdict === "unsupported" || verdict === "unchecked");
  return (
    <div className="mt-1.5 text-[0.8125rem] text-muted">
      {rest.length ? (
        <details className="group">
          <summary className="flex w-fit list-none items-center gap-0.5 py-0.5 hover:text-ink">
            {summaryOf(sentences)}
            <ChevronRight size={14} aria-hidden className="group-open:rotate-90" />
          </summary>
          <ul className="mt-1 space-y-2 border-s ps-3">
            {rest.map((sentence) => (
              <li key={sentence.start}>
                <p dir="auto" className="font-serif text-[0.9375rem] leading-snug wrap-break-word text-ink">
                  {wordingOf(sentence, text, sources.length)}
                </p>
                {VERDICT_LABELS[sentence.verdict]}. {sentence.reason}
              </li>
            ))}
          </ul>
        </details>
      ) : (
        <p className="py-0.5">{summaryOf(sentences)}</p>
      )}
      {sentences
        .filter(({ verdict }) => verdict === "contradicted")
        .map((sentence) => (
          <Contradiction key={sentence.start} message={message} sentence={sentence} />
        ))}
    </div>
  );
}
