"use client";

import type { ElementContent } from "hast";
import { lazy, memo, type ReactNode, Suspense, useMemo } from "react";
import remarkMath from "remark-math";
import {
  type Components,
  defaultRemarkPlugins,
  type ExtraProps,
  Streamdown,
  type StreamdownProps,
} from "streamdown/core";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import type { Doubt } from "@/lib/chat/support";
import { Citation, type Citing, CitingContext } from "./citation";
import { CodeBlock } from "./code-block";
import { withFormulaMarks } from "./formula-marks";
import { remarkCitations } from "./remark-citations";
import { remarkDirection } from "./remark-direction";

const Formula = lazy(() => import("./formula"));

function textOf(node: ElementContent | undefined): string {
  return node?.type === "text" ? node.value : node?.type === "element" ? node.children.map(textOf).join("") : "";
}

function Maths({ tex, display }: { tex: string; display: boolean }): ReactNode {
  const plain = <code>{tex}</code>;
  return useBrowserValue(() => true, false) ? (
    <Suspense fallback={plain}>
      <Formula tex={tex} display={display} />
    </Suspense>
  ) : (
    plain
  );
}

function Preformatted({ node }: ExtraProps): ReactNode {
  const [code] = node?.children ?? [];
  const classes = code?.type === "element" ? String(code.properties.className) : "";
  const language = /language-([^,]+)/.exec(classes)?.[1]?.toLowerCase() ?? "";
  const text = textOf(code).replace(/\n$/, "");
  return language === "math" ? <Maths tex={text} display /> : <CodeBlock code={text} language={language} />;
}

const PLAIN = "p h1 h2 h3 h4 h5 h6 ul ol li blockquote strong hr thead tbody tr th td".split(" ");

/** An answer may repeat what a document or a web page planted in it, so it can load nothing, and links only to the web. */
const COMPONENTS = {
  ...Object.fromEntries(PLAIN.map((tag) => [tag, tag])),
  cite: Citation,
  pre: Preformatted,
  code: ({ className = "", children }) =>
    className.includes("language-math") ? (
      <Maths tex={String(children)} display={false} />
    ) : (
      <code dir="ltr">{children}</code>
    ),
  input: ({ checked }) => (
    <input type="checkbox" checked={Boolean(checked)} disabled aria-label={checked ? "Done" : "To do"} />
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
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, which takes the focus to do by keyboard
    <div dir="auto" tabIndex={0} className="scrolls">
      <table>{children}</table>
    </div>
  ),
} as Components;

const REMARK_PLUGINS: StreamdownProps["remarkPlugins"] = [
  ...Object.values(defaultRemarkPlugins),
  [remarkMath, { singleDollarTextMath: false }],
  remarkCitations,
  remarkDirection,
];
const NO_RAW_HTML: never[] = [];

function withDoubtMarks(text: string, doubts: Doubt[] = []): string {
  return doubts.reduceRight((marked, { end }, index) => `${marked.slice(0, end)}[?${index}]${marked.slice(end)}`, text);
}

export const Markdown = memo(function Markdown({
  text,
  streaming,
  sources,
  doubts,
  onOpen,
}: Citing & { text: string; streaming: boolean }): ReactNode {
  const citing = useMemo(() => ({ sources, doubts, onOpen }), [sources, doubts, onOpen]);
  return (
    <CitingContext value={citing}>
      <div className="prose">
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
});
