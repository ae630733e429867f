"use client";

import { type ReactNode, useState } from "react";
import type { MessageView } from "@/lib/runs/views";
import { count } from "@/lib/text";
import { labelOf, numbered } from "@/lib/turn/evidence/source-labels";
import { groundsIn, type OpenedSource, openedAt } from "./highlighted-words";

/** The sources that an answer cites, set like a book's footnotes. The others that it was given unfold. */
export function Footnotes({
  message,
  onOpen,
}: {
  message: MessageView;
  onOpen(source: OpenedSource): void;
}): ReactNode {
  const [all, setAll] = useState(false);
  const notes = numbered(message);
  // What an answer knew of the person is shown even where it is not cited, unless that makes a long list.
  const shown = ({ cited, source }: (typeof notes)[number]): boolean =>
    cited || source.type === "query" || (source.type === "memory" && !source.removed && notes.length <= 3);
  const folded = notes.filter((note) => !shown(note));
  const memories = folded.filter(({ source }) => source.type === "memory").length;
  const also = [
    folded.length > memories && count(folded.length - memories, "source"),
    memories && `${memories} ${memories === 1 ? "memory" : "memories"}`,
  ];
  if (!notes.length) return null;
  return (
    <div className="mt-4 text-[0.8125rem] text-muted before:mb-2 before:block before:w-16 before:border-t before:border-muted/50">
      <ol aria-label="Sources">
        {notes
          .filter((note) => shown(note) || all)
          .map(({ number, source }) => (
            <li key={number}>
              <button
                type="button"
                disabled={source.removed}
                onClick={() => onOpen(openedAt(source, groundsIn(message.sentences, message.sources.indexOf(source))))}
                className="flex max-w-full gap-1 py-0.5 text-start pointer-coarse:py-3 enabled:hover:text-ink"
              >
                <span className="min-w-4 shrink-0 font-medium text-accent tabular-nums">{number}</span>
                <span className="truncate">
                  {labelOf(source)}
                  {(source.type === "memory" || source.type === "query") && !source.removed && (
                    <>
                      : <bdi>{source.type === "query" ? source.sql : source.text}</bdi>
                    </>
                  )}
                </span>
              </button>
            </li>
          ))}
      </ol>
      {folded.length > 0 && !all && (
        <button type="button" onClick={() => setAll(true)} className="py-0.5 pointer-coarse:py-3 hover:text-ink">
          {folded.length < notes.length ? "Also read" : "Read, but not cited"}: {also.filter(Boolean).join(" and ")}
        </button>
      )}
    </div>
  );
}
