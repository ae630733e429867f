"use client";

import type { ReactNode } from "react";
import { FORMATS, type Format } from "@/lib/documents/formats";
import type { Media } from "@/lib/memory/kinds";

/** The picture or the recording that a memory holds. */
export default function MemoryMedia({ media: { documentId, name, format } }: { media: Media }): ReactNode {
  const file = `/api/v1/documents/${documentId}/file`;
  if (FORMATS[format as Format].view === "recording")
    // biome-ignore lint/a11y/useMediaCaption: its transcript stands beside it
    return <audio controls preload="metadata" src={file} aria-label={name} className="mt-2 w-full max-w-md" />;
  return (
    <a href={file} target="_blank" rel="noreferrer" className="mt-2 block w-fit">
      {/* biome-ignore lint/performance/noImgElement: it is private, and shown as it was saved */}
      <img src={file} alt={name} loading="lazy" className="max-h-56 max-w-full rounded-lg border bg-muted/30" />
    </a>
  );
}
