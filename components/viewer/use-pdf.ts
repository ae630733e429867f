import type { PDFDocumentLoadingTask, PDFDocumentProxy } from "pdfjs-dist";
import { useEffect, useState } from "react";

export type PdfState =
  | { state: "loading" | "failed" }
  | { state: "locked"; wrong: boolean; unlock(password: string): void }
  | { state: "open"; pdf: PDFDocumentProxy };

const ASSETS = "/pdfjs";

export const loadPdfJs = (): Promise<typeof import("pdfjs-dist")> =>
  import(/* webpackIgnore: true */ `${ASSETS}/legacy/build/pdf.min.mjs`);

async function open(documentId: string, enableXfa: boolean): Promise<PDFDocumentLoadingTask> {
  const pdfjs = await loadPdfJs();
  pdfjs.GlobalWorkerOptions.workerSrc = `${ASSETS}/legacy/build/pdf.worker.min.mjs`;
  return pdfjs.getDocument({
    url: `/api/v1/documents/${documentId}/file`,
    cMapUrl: `${ASSETS}/cmaps/`,
    standardFontDataUrl: `${ASSETS}/standard_fonts/`,
    wasmUrl: `${ASSETS}/wasm/`,
    iccUrl: `${ASSETS}/iccs/`,
    enableXfa,
    // Only the pieces that a page needs are fetched, so a large file opens as quickly as a small one.
    rangeChunkSize: 512 * 1024,
    disableAutoFetch: true,
    disableStream: true,
  });
}

/** Loads pdf.js when it is first needed, and a document with it. Its scripts are never run: pages are only drawn. */
export function usePdf(documentId: string): PdfState {
  const [state, setState] = useState<PdfState>({ state: "loading" });
  const [enableXfa, setEnableXfa] = useState(true);
  useEffect(() => {
    let wanted = true;
    const opening = open(documentId, enableXfa);
    opening
      .then((task) => {
        task.onPassword = (unlock: (password: string) => void, reason: number) =>
          setState({ state: "locked", wrong: reason === 2, unlock });
        return task.promise;
      })
      .then(
        (pdf) => wanted && setState({ state: "open", pdf }),
        // A damaged XFA form does not spoil the pages.
        () => wanted && (enableXfa ? setEnableXfa(false) : setState({ state: "failed" })),
      );
    return () => {
      wanted = false;
      opening.then((task) => task.destroy()).catch(() => {});
    };
  }, [documentId, enableXfa]);
  return state;
}
