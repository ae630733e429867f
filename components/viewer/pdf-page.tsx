"use client";

import type { PDFDocumentProxy, RenderTask } from "pdfjs-dist";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Box } from "@/lib/documents/layout/lines";

/** Phones refuse to draw on a larger canvas. */
const MOST_PIXELS = 16_000_000;

interface Props {
  pdf: PDFDocumentProxy;
  page: number;
  width: number;
  /** In thousandths of the page. */
  highlights: Box[];
}

export function PdfPage({ pdf, page, width, highlights }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const firstMark = useRef<HTMLElement>(null);
  const [drawn, setDrawn] = useState<number>();

  useEffect(() => {
    let wanted = true;
    let task: RenderTask | undefined;
    async function draw(): Promise<void> {
      const proxy = await pdf.getPage(page);
      if (!wanted) return;
      const natural = proxy.getViewport({ scale: 1 });
      const scale = Math.min(
        (width * Math.max(devicePixelRatio, 1.5)) / natural.width,
        Math.sqrt(MOST_PIXELS / (natural.width * natural.height)),
      );
      const viewport = proxy.getViewport({ scale });
      // Drawn aside, so that the last picture stays up until this one is whole.
      const aside = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
      task = proxy.render({ canvas: aside, viewport });
      await task.promise;
      if (!wanted || !canvas.current) return;
      Object.assign(canvas.current, { width: aside.width, height: aside.height })
        .getContext("2d")
        ?.drawImage(aside, 0, 0);
      setDrawn(page);
    }
    draw().catch(() => {}); // cancelled for a newer one
    return () => {
      wanted = false;
      task?.cancel();
    };
  }, [pdf, page, width]);

  const shown = drawn === page ? highlights : undefined;
  useEffect(() => {
    if (shown?.length) firstMark.current?.scrollIntoView({ block: "center", inline: "nearest" });
  }, [shown]);

  return (
    <div className="relative mx-auto bg-white shadow-sm" style={{ width }}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Page ${page}`}
        className={`block w-full ${drawn ? "" : "aspect-[3/4]"}`}
      />
      {shown?.map((box, index) => {
        const [left, top, right, bottom] = box.map((value) => value / 10) as Box;
        const style = { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` };
        return (
          <mark
            key={box.join()}
            ref={index ? undefined : firstMark}
            style={style}
            className="absolute rounded-xs bg-[#ffe08a] mix-blend-multiply"
          />
        );
      })}
    </div>
  );
}
