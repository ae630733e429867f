"use client";

import { type ReactNode, useState } from "react";
import { useJson } from "@/components/viewer/use-json";
import type { Document } from "@/lib/documents/documents";
import { PART_NOUNS } from "@/lib/documents/views";
import type { Figure } from "@/lib/turn/answer";
import { labelOf } from "@/lib/turn/evidence/source-labels";
import { wholePart } from "./highlighted-words";
import { useMessageActions } from "./message-actions";

/** One whose document has been deleted is not shown. */
function Shown({ documentId, page }: Figure): ReactNode {
  const { openSource } = useMessageActions();
  const { value: document } = useJson<Document>(`/api/v1/documents/${documentId}`);
  const [failed, setFailed] = useState(false);
  const view = document?.view;
  if (!view || failed) return null;
  const place = view === "picture" ? "" : `${PART_NOUNS[view]} ${page}`;
  const source = wholePart(document, page, place);
  return (
    <button
      type="button"
      onClick={() => openSource(source)}
      className="max-w-full text-start text-xs text-muted hover:text-ink"
    >
      {/* biome-ignore lint/performance/noImgElement: it is private, and already sized */}
      <img
        src={`/api/v1/documents/${documentId}/pages/${page}/picture`}
        alt=""
        loading="lazy"
        onError={() => setFailed(true)}
        className="h-56 min-w-32 max-w-full rounded-lg border bg-white object-contain"
      />
      <bdi className="mt-1 block w-0 min-w-full truncate">{labelOf(source)}</bdi>
    </button>
  );
}

/** The pictures and pages that an answer is about. */
export default function Figures({ figures }: { figures: Figure[] }): ReactNode {
  return (
    <section aria-label="Pictures" className="mt-3 flex flex-wrap gap-3 empty:hidden">
      {figures.map((figure) => (
        <Shown key={`${figure.documentId} ${figure.page}`} {...figure} />
      ))}
    </section>
  );
}
