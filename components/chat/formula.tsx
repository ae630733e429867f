"use client";

import katex from "katex";
import "katex/dist/katex.min.css";
import { type ReactNode, useLayoutEffect, useRef } from "react";

export default function Formula({ tex, display }: { tex: string; display: boolean }): ReactNode {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (element.current)
      katex.render(tex, element.current, { displayMode: display, throwOnError: false, strict: "ignore", maxSize: 20 });
  }, [tex, display]);
  return (
    <span
      ref={element}
      dir="ltr"
      tabIndex={display ? 0 : undefined}
      className={display ? "scrolls block overflow-y-hidden" : undefined}
    />
  );
}
