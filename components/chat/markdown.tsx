"use client";

import { lazy, type ReactNode, Suspense, useMemo } from "react";
import remarkMath from "remark-math";
import { type Components, defaultRemarkPlugins, type ExtraProps, Streamdown, type StreamdownProps } from "streamdown";
import type { Doubt } from "@/lib/chat/support";
import { Citation, type Citing, CitingContext } from "./citation";
import { withFormulaMarks } from "./formula-marks";
import { remarkCitations } from "./remark-citations";

const Formula = lazy(() => import("./formula"));

function isFormula(pre: ExtraProps["node"]): boolean {
  const [code] = pre?.children ?? [];
  return code?.type === "element" && String(code.properties.className).includes("language-math");
}

const PLAIN = "p h1 h2 h3 h4 h5 h6 ul ol li blockquote strong hr thead tbody tr th td".split(" ");

/** An answer may repeat what a document or a web page planted in it, so it can load nothing, and links only to the web. */
const COMPONENTS = {
  ...Object.fromEntries(PLAIN.map((tag) => [tag, tag])),
  cite: Citation,
  pre: ({ node, children }) => (isFormula(node) ? children : <pre dir="ltr">{children}</pre>),
  code: ({ className = "", children }) =>
    className.includes("language-math") ? (
      <Suspense fallback={<code>{children}</code>}>
        <Formula tex={String(children)} display={!className.includes("math-inline")} />
      </Suspense>
    ) : (
      <code>{children}</code>
    ),
  img: ({ alt }) => alt,
  a: ({ href, children }) =>
    /^(https?:\/\/|mailto:)/i.test(href ?? "") ? (
      <a href={href} title={href} target="_blank" rel="noreferrer noopener">
        {children}
      </a>
    ) : (
      children
    ),
  table: ({ children }) => (
    <div className="scrolls">
      <table>{children}</table>
    </div>
  ),
} as Components;

const REMARK_PLUGINS: StreamdownProps["remarkPlugins"] = [
  ...Object.values(defaultRemarkPlugins),
  [remarkMath, { singleDollarTextMath: false }],
  remarkCitations,
];
const NO_RAW_HTML: never[] = [];

function withDoubtMarks(text: string, doubts: Doubt[] = []): string {
  return doubts.reduceRight((marked, { end }, index) => `${marked.slice(0, end)}[?${index}]${marked.slice(end)}`, text);
}

export function Markdown({
  text,
  streaming,
  sources,
  doubts,
  onOpen,
}: Citing & { text: string; streaming: boolean }): ReactNode {
  const citing = useMemo(() => ({ sources, doubts, onOpen }), [sources, doubts, onOpen]);
  return (
    <CitingContext value={citing}>
      <div dir="auto" className="prose">
        <Streamdown
          mode={streaming ? "streaming" : "static"}
          components={COMPONENTS}
          remarkPlugins={REMARK_PLUGINS}
          rehypePlugins={NO_RAW_HTML}
        >
          {withFormulaMarks(withDoubtMarks(text, doubts))}
        </Streamdown>
      </div>
    </CitingContext>
  );
}
