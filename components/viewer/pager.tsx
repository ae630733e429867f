import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { InlineEdit } from "@/components/ui/field";

interface Props {
  documentId: string;
  /** What one part is called. */
  noun: string;
  page: number;
  /** 0 until it is known. */
  pages: number;
  citedPage: number;
  onGo(page: number): void;
  /** More controls, before Download. */
  children?: ReactNode;
}

/** The bar above a document. */
export function Pager({ documentId, noun, page, pages, citedPage, onGo, children }: Props): ReactNode {
  const [typing, setTyping] = useState(false);
  const go = (to: number): void => {
    setTyping(false);
    if (Number.isInteger(to) && pages) onGo(Math.min(pages, Math.max(1, to)));
  };
  return (
    <div className="flex shrink-0 flex-wrap items-center border-b px-2 py-1">
      {pages !== 1 && (
        <>
          <IconButton
            icon={ChevronLeft}
            label={`Previous ${noun}`}
            disabled={page <= 1 || !pages}
            onClick={() => go(page - 1)}
          />
          {typing ? (
            <div className="w-20">
              <InlineEdit
                label={`${noun[0]?.toUpperCase()}${noun.slice(1)} number`}
                value={String(page)}
                maxLength={4}
                onDone={(typed) => go(Number(typed))}
              />
            </div>
          ) : (
            <Button look="quiet" title={`Go to a ${noun}`} className="tabular-nums" onClick={() => setTyping(true)}>
              {page} of {pages || "…"}
            </Button>
          )}
          <IconButton
            icon={ChevronRight}
            label={`Next ${noun}`}
            disabled={page >= pages}
            onClick={() => go(page + 1)}
          />
        </>
      )}
      {page !== citedPage && (
        <Button look="quiet" onClick={() => go(citedPage)}>
          Cited {noun}
        </Button>
      )}
      <span className="ms-auto" />
      {children}
      <IconButton
        icon={Download}
        label="Download"
        onClick={() => location.assign(`/api/v1/documents/${documentId}/file?download`)}
      />
    </div>
  );
}
