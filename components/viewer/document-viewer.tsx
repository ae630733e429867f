"use client";

import type { ReactNode } from "react";
import { Problem } from "@/components/ui/field";
import { NOT_LOADED, onDemand } from "@/components/ui/on-demand";
import type { Document } from "@/lib/documents/documents";
import type { Highlight } from "@/lib/documents/highlights";
import { PartViewer } from "./part-viewer";
import { useJson } from "./use-json";
import { WebOrigin } from "./web-origin";

const PdfViewer = onDemand(() => import("./pdf-viewer"));
const RecordingView = onDemand(() => import("./recording-view"));

interface Props {
  documentId: string;
  /** Without one, the document opens at `page` with nothing highlighted. */
  passageId?: string;
  /** The stretches of the passage to highlight, if not all of it. */
  spans?: string;
  page: number;
}

const Message = ({ children }: { children?: ReactNode }): ReactNode => <div className="flex-1 p-5">{children}</div>;

/** A document of any format, open at a passage. */
export default function DocumentViewer({ documentId, passageId, spans, page }: Props): ReactNode {
  const base = `/api/v1/documents/${documentId}`;
  const { value: document, failed } = useJson<Document>(base);
  const { value: highlight } = useJson<Highlight>(
    passageId && `${base}/passages/${passageId}${spans ? `?spans=${spans}` : ""}`,
  );
  if (!document?.view)
    return (
      <Message>{failed && <Problem>This document could not be shown. It may have been deleted.</Problem>}</Message>
    );
  const { view } = document;
  const opened = { passageId, page, highlight };
  const standIns = {
    meanwhile: <Message />,
    failed: (
      <Message>
        <Problem>{NOT_LOADED}</Problem>
      </Message>
    ),
  };
  return (
    <>
      {document.address && <WebOrigin address={document.address} what="Copy of" at={document.createdAt} />}
      {view === "pages" ? (
        <PdfViewer
          documentId={documentId}
          asText={<PartViewer document={document} view="text" {...opened} />}
          {...opened}
          {...standIns}
        />
      ) : view === "recording" ? (
        <RecordingView key={documentId} document={document} {...opened} {...standIns} />
      ) : (
        <PartViewer document={document} view={view} {...opened} />
      )}
    </>
  );
}
