"use client";

import { ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Input, Problem } from "@/components/ui/field";
import type { Highlight } from "@/lib/documents/highlights";
import type { Box } from "@/lib/documents/layout/lines";
import { FindBar, FindButton } from "./find-bar";
import { Pager } from "./pager";
import { PdfPage } from "./pdf-page";
import { useFind } from "./use-find";
import { usePdf } from "./use-pdf";

const ZOOMS = [0.75, 1, 1.5, 2, 3];
const NOTHING: Box[] = [];

export default function PdfViewer({
  documentId,
  passageId,
  highlight,
  page: citedPage,
  asText,
}: {
  documentId: string;
  passageId?: string;
  highlight?: Highlight;
  page: number;
  /** Shown in its place if it is an XFA form, whose pages do not hold its content. */
  asText: ReactNode;
}): ReactNode {
  const file = usePdf(documentId);
  // Paging lasts until another passage is opened.
  const [paged, setPaged] = useState({ passageId, page: citedPage });
  const page = paged.passageId === passageId ? paged.page : citedPage;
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
    setPaged({ passageId, page: to });
    frame.current?.scrollTo({ top: 0 });
  };

  const find = useFind(documentId, passageId, page, (to) => setPaged({ passageId, page: to }));
  const marked = find.match ?? highlight;

  if (file.state === "open" && file.pdf.isPureXfa) return asText;
  return (
    <>
      {" "}
      <Pager documentId={documentId} noun="page" page={page} pages={pages} citedPage={citedPage} onGo={go}>
        <FindButton find={find} />
        <IconButton icon={ZoomOut} label="Zoom out" disabled={zoom === 0} onClick={() => setZoom(zoom - 1)} />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={zoom === ZOOMS.length - 1}
          onClick={() => setZoom(zoom + 1)}
        />
      </Pager>
      <FindBar find={find} />
      <section
        ref={frame}
        aria-label="PDF"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        className="min-h-0 flex-1 overflow-auto p-3 [scrollbar-gutter:stable]"
      >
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
            highlights={marked?.page === page ? marked.boxes : NOTHING}
            found={find.match && find.words}
          />
        )}
      </section>
    </>
  );
}
