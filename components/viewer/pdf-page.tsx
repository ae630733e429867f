"use client";

import type { PDFDocumentProxy, RenderTask } from "pdfjs-dist";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Box } from "@/lib/documents/layout/lines";
import { exactBoxes, textLayerOf } from "./pdf-text";

/** Phones refuse to draw on a larger canvas. */
const MOST_PIXELS = 16_000_000;

interface Props {
  pdf: PDFDocumentProxy;
  page: number;
  width: number;
  /** In thousandths of the page. */
  highlights: Box[];
  /** The words that they stand for, if they are a match of Find. */
  found?: string;
}

export function PdfPage({ pdf, page, width, highlights, found }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const firstMark = useRef<HTMLElement>(null);
  const text = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState<{ page: number; layer?: HTMLElement }>();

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
      // A page whose text cannot be had is still shown.
      const [layer] = await Promise.all([textLayerOf(proxy, width).catch(() => undefined), task.promise]);
      if (!wanted || !canvas.current) return;
      Object.assign(canvas.current, { width: aside.width, height: aside.height })
        .getContext("2d")
        ?.drawImage(aside, 0, 0);
      text.current?.replaceChildren(...(layer ? [layer] : []));
      setDrawn({ page, layer });
    }
    draw().catch(() => {}); // cancelled for a newer one
    return () => {
      wanted = false;
      task?.cancel();
    };
  }, [pdf, page, width]);

  const shown = useMemo(() => {
    if (drawn?.page !== page) return undefined;
    const boxes = found && drawn.layer ? exactBoxes(drawn.layer, found, highlights) : highlights;
    // A cell that spans rows is in each of them, and is marked once.
    return [...new Map(boxes.map((box) => [box.join(), box])).values()];
  }, [drawn, page, highlights, found]);
  useEffect(() => {
    if (shown?.length) firstMark.current?.scrollIntoView({ block: "center", inline: "nearest" });
  }, [shown]);

  return (
    <>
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
              className={`absolute rounded-xs mix-blend-multiply ${found ? "bg-[#ffb866]" : "bg-[#ffe08a]"}`}
            />
          );
        })}
        <div ref={text} />
      </div>
      {drawn?.layer && !drawn.layer.textContent.trim() && (
        <p className="mt-2 text-center text-muted">
          This page has no text to select. If it is a scan, Find searches what OCR read on it.
        </p>
      )}
    </>
  );
}
