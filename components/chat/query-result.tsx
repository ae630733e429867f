"use client";

import { type ReactNode, useState } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import DocumentViewer from "@/components/viewer/document-viewer";
import { HighlightedWords, type OpenedSource } from "./highlighted-words";

/** Each line's cells, with where they are in the text. */
function cellsOf(text: string): { start: number; end: number }[][] {
  let start = 0;
  return text.split("\n").map((line) =>
    line.split("\t").map(({ length }) => {
      start += length + 1;
      return { start: start - length - 1, end: start - 1 };
    }),
  );
}

const scrollToMark = (table: HTMLElement | null): void =>
  table?.querySelector("mark")?.scrollIntoView({ block: "nearest", inline: "nearest" });

/** A query over a sheet and its rows, or the sheet itself. */
export default function QueryResult({ source }: { source: Extract<OpenedSource, { type: "query" }> }): ReactNode {
  const [showsSheet, setShowsSheet] = useState(false);
  const { text, sql, note, highlights } = source;
  const [header = [], ...rows] = cellsOf(text);
  const alignments = header.map((_, column) =>
    rows.every((row) => /^-?[\d.]*$/.test(text.slice(row[column]?.start, row[column]?.end)))
      ? "text-end tabular-nums"
      : "text-start",
  );
  return (
    <>
      {showsSheet ? (
        <DocumentViewer documentId={source.documentId} page={source.page} />
      ) : (
        <div className="min-h-0 flex-1 overflow-y-auto p-5">
          <div className="flex items-center justify-between">
            <h3 className="text-muted">The query</h3>
            <CopyButton text={() => sql} label="Copy the query" />
          </div>
          <pre
            dir="ltr"
            className="mt-1 rounded-lg border bg-paper p-3 font-mono text-[0.8125rem] leading-5 wrap-break-word whitespace-pre-wrap"
          >
            {sql}
          </pre>
          <div className="mt-5 flex items-center justify-between">
            <h3 className="text-muted">Its rows</h3>
            <CopyButton text={() => text} label="Copy the rows" />
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
          <section aria-label="Rows" tabIndex={0} className="mt-1 overflow-x-auto rounded-lg border bg-paper">
            <table key={String(highlights)} ref={scrollToMark} className="w-full">
              <thead>
                <tr>
                  {header.map(({ start, end }, column) => (
                    <th key={start} scope="col" className={`px-3 py-2 font-medium ${alignments[column]}`}>
                      <bdi>{text.slice(start, end)}</bdi>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <tr key={row[0]?.start} className="border-t">
                    {row.map(({ start, end }, column) => (
                      <td
                        key={start}
                        className={`px-3 py-1.5 ${end - start < 24 ? "whitespace-nowrap" : "min-w-48"} ${alignments[column]}`}
                      >
                        <bdi>
                          <HighlightedWords text={text} highlights={highlights} within={[start, end]} />
                        </bdi>
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </section>
          <p className="mt-3 text-muted">{note}</p>
        </div>
      )}
      <div className="shrink-0 border-t px-5 py-2.5">
        <button type="button" onClick={() => setShowsSheet(!showsSheet)} className="link pointer-coarse:py-3">
          {showsSheet ? "Back to the query" : "Open the sheet"}
        </button>
      </div>
    </>
  );
}
