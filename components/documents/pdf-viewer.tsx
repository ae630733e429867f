"use client";

import { ChevronLeft, ChevronRight, Download, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { InlineEdit, Input, Problem } from "@/components/ui/field";
import { useResource } from "@/components/ui/use-resource";
import type { Box } from "@/lib/documents/pdf/lines";
import { PdfPage } from "./pdf-page";
import { usePdf } from "./use-pdf";

const ZOOMS = [0.75, 1, 1.5, 2, 3];
const NOTHING: Box[] = [];

export default function PdfViewer({
  documentId,
  passageId,
  spans,
  page: citedPage,
}: {
  documentId: string;
  passageId: string;
  /** The stretches of the passage to highlight, if not all of it. */
  spans?: string;
  page: number;
}): ReactNode {
  const file = usePdf(documentId);
  const [place] = useResource(
    `/api/v1/documents/${documentId}/passages/${passageId}${spans ? `?spans=${spans}` : ""}`,
    { page: 0, boxes: NOTHING },
    () => undefined,
  );
  // Paging lasts until another passage is opened.
  const [paged, setPaged] = useState({ passageId, page: citedPage });
  const page = paged.passageId === passageId ? paged.page : citedPage;
  const [typing, setTyping] = useState(false);
  const [zoom, setZoom] = useState(1);
  const [width, setWidth] = useState(0);
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const pages = file.state === "open" ? file.pdf.numPages : 0;
  const go = (to: number): void => {
    setTyping(false);
    if (!Number.isInteger(to) || !pages) return;
    setPaged({ passageId, page: Math.min(pages, Math.max(1, to)) });
    frame.current?.scrollTo({ top: 0 });
  };

  return (
    <>
      <div className="flex shrink-0 items-center border-b px-2 py-1">
        <IconButton
          icon={ChevronLeft}
          label="Previous page"
          disabled={page <= 1 || !pages}
          onClick={() => go(page - 1)}
        />
        {typing ? (
          <div className="w-20">
            <InlineEdit label="Page number" value={String(page)} maxLength={4} onDone={(typed) => go(Number(typed))} />
          </div>
        ) : (
          <Button look="quiet" title="Go to a page" className="tabular-nums" onClick={() => setTyping(true)}>
            {page} of {pages || "…"}
          </Button>
        )}
        <IconButton icon={ChevronRight} label="Next page" disabled={page >= pages} onClick={() => go(page + 1)} />
        {page !== citedPage && (
          <Button look="quiet" onClick={() => go(citedPage)}>
            Cited page
          </Button>
        )}
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          className="ms-auto"
          disabled={zoom === 0}
          onClick={() => setZoom(zoom - 1)}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={zoom === ZOOMS.length - 1}
          onClick={() => setZoom(zoom + 1)}
        />
        <IconButton
          icon={Download}
          label="Download"
          onClick={() => location.assign(`/api/v1/documents/${documentId}/file?download`)}
        />
      </div>
      <section ref={frame} aria-label="PDF" className="min-h-0 flex-1 overflow-auto p-3 [scrollbar-gutter:stable]">
        {file.state === "loading" && (
          <p role="status" className="p-3 text-muted">
            Opening the PDF…
          </p>
        )}
        {file.state === "failed" && (
          <Problem>This PDF could not be shown. It may have been deleted. The passage’s text is below.</Problem>
        )}
        {file.state === "locked" && (
          <form className="p-3" action={(form) => file.unlock(String(form.get("password")))}>
            <label htmlFor="pdf-password">Footnote does not keep passwords. Enter this PDF’s to see its pages.</label>
            <div className="mt-2 flex gap-2">
              <Input id="pdf-password" type="password" name="password" required />
              <Button type="submit">Open</Button>
            </div>
            <Problem>{file.wrong && "That password did not open this PDF."}</Problem>
          </form>
        )}
        {file.state === "open" && width > 0 && (
          <PdfPage
            pdf={file.pdf}
            page={page}
            width={width * (ZOOMS[zoom] ?? 1)}
            highlights={place.page === page ? place.boxes : NOTHING}
          />
        )}
      </section>
    </>
  );
}
