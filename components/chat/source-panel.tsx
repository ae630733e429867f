"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { linkTo } from "@/components/memory/labels";
import { IconButton } from "@/components/ui/button";
import { NOT_LOADED, onDemand } from "@/components/ui/on-demand";
import { labelOf } from "@/lib/turn/evidence/source-labels";
import type { Source } from "@/lib/turn/evidence/sources";
import { HighlightedWords, type OpenedSource } from "./highlighted-words";
import { useBackToClose } from "./use-back-to-close";

const DocumentViewer = onDemand(() => import("@/components/viewer/document-viewer"));
const WebOrigin = onDemand(async () => ({ default: (await import("@/components/viewer/web-origin")).WebOrigin }));

const MemoryMedia = onDemand(() => import("@/components/memory/memory-media"));
const QueryResult = onDemand(() => import("./query-result"));

function originsOf(source: Exclude<Source, { type: "document" | "query" }>): { href: string; label: string }[] {
  if (source.type === "web") return [{ href: source.url, label: "Open the web page" }];
  if (source.type === "event")
    return source.url ? [{ href: source.url, label: `Open it at ${new URL(source.url).hostname}` }] : [];
  if (source.type === "message") return [{ href: `/t/${source.threadId}#${source.id}`, label: "Open the message" }];
  const { origin } = source;
  return [
    ...(origin
      ? [{ href: `/t/${origin.threadId}#${origin.messageId}`, label: "Open the message that it came from" }]
      : []),
    { href: linkTo(source.id), label: "Open in Memory" },
  ];
}

/** A source, beside the chat on a wide screen and over it on a narrow one. */
export function SourcePanel({ source, onClose }: { source: OpenedSource; onClose(): void }): ReactNode {
  const close = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    close.current?.focus();
    return () => (opener instanceof HTMLElement ? opener.focus({ preventScroll: true }) : undefined);
  }, []);
  useBackToClose(onClose);
  const quote = (
    <blockquote dir="auto" className="font-serif text-base leading-7 wrap-break-word whitespace-pre-wrap">
      <HighlightedWords text={source.text} highlights={source.highlights} />
    </blockquote>
  );
  return (
    <aside
      aria-label="Source"
      onKeyDown={({ key }) => key === "Escape" && onClose()}
      className="fixed inset-0 z-30 flex flex-col bg-shelf lg:static lg:w-[48%] lg:shrink-0 lg:border-s"
    >
      <header className="flex h-12 shrink-0 items-center gap-2 border-b ps-5 pe-2">
        <h2 className="flex-1 truncate font-medium">{labelOf(source)}</h2>
        <IconButton ref={close} icon={X} label="Close the source" onClick={onClose} />
      </header>
      {source.type === "web" && source.at && (
        <WebOrigin
          address={source.url}
          what={source.fromPage ? "Read from the page on" : "The search’s snippet of"}
          at={source.at}
        />
      )}
      {source.type === "document" ? (
        <>
          <DocumentViewer
            key={source.documentId}
            documentId={source.documentId}
            passageId={source.id}
            spans={source.highlights
              ?.slice(0, 100)
              .map((span) => span.join("-"))
              .join()}
            page={source.page}
            meanwhile={<div className="flex-1" />}
            failed={
              <p role="alert" className="flex-1 p-5 text-accent">
                {NOT_LOADED}
              </p>
            }
          />

          <details hidden={!source.text} className="max-h-[40%] shrink-0 overflow-y-auto border-t px-5 py-2.5">
            <summary className="text-muted">The passage as text</summary>
            <div className="py-2">{quote}</div>
          </details>
        </>
      ) : source.type === "query" ? (
        <QueryResult key={source.id} source={source} failed={<p className="p-5 text-accent">{NOT_LOADED}</p>} />
      ) : (
        <div className="overflow-y-auto p-6">
          {quote}
          {source.type === "memory" && source.media && <MemoryMedia media={source.media} />}
          {originsOf(source).map(({ href, label }) => (
            <a key={href} href={href} target="_blank" rel="noreferrer noopener" className="me-5 mt-5 inline-block link">
              {label}
            </a>
          ))}
        </div>
      )}
    </aside>
  );
}
