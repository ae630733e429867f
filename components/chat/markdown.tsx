"use client";

import { createContext, type ReactNode, use, useMemo } from "react";
import { type Components, defaultRemarkPlugins, Streamdown } from "streamdown";
import type { Source } from "@/lib/chat/evidence";
import { labelOf } from "./footnotes";
import { remarkCitations } from "./remark-citations";

interface Citing {
  sources: Source[];
  onOpen(source: Source): void;
}

const CitingContext = createContext<Citing>({ sources: [], onOpen: () => {} });

function Citation({ children }: { children?: ReactNode }): ReactNode {
  const { sources, onOpen } = use(CitingContext);
  const source = sources[Number(children) - 1];
  if (!source) return <> [{children}]</>;
  return (
    <button
      type="button"
      aria-label={`Source ${children}: ${labelOf(source)}`}
      title={labelOf(source)}
      disabled={source.removed}
      onClick={() => onOpen(source)}
      className="relative -top-1.5 rounded px-1 font-sans text-[0.7rem] leading-4 font-semibold text-accent enabled:hover:bg-tint disabled:text-muted"
    >
      {children}
    </button>
  );
}

const PLAIN = "p h1 h2 h3 h4 h5 h6 ul ol li blockquote strong hr pre code thead tbody tr th td".split(" ");

/** An answer may repeat what a document or a web page planted in it, so it can load nothing, and links only to the web. */
const COMPONENTS = {
  ...Object.fromEntries(PLAIN.map((tag) => [tag, tag])),
  cite: Citation,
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

const REMARK_PLUGINS = [...Object.values(defaultRemarkPlugins), remarkCitations];
const NO_RAW_HTML: never[] = [];

export function Markdown({
  text,
  streaming,
  sources,
  onOpen,
}: Citing & { text: string; streaming: boolean }): ReactNode {
  const citing = useMemo(() => ({ sources, onOpen }), [sources, onOpen]);
  return (
    <CitingContext value={citing}>
      <div dir="auto" className="prose">
        <Streamdown
          mode={streaming ? "streaming" : "static"}
          components={COMPONENTS}
          remarkPlugins={REMARK_PLUGINS}
          rehypePlugins={NO_RAW_HTML}
        >
          {text}
        </Streamdown>
      </div>
    </CitingContext>
  );
}
