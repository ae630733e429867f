import type { ElementContent } from "hast";
import type { ReactNode } from "react";
import type { Components, ExtraProps } from "react-markdown";
import { onDemand } from "@/components/ui/on-demand";
import { Citation, Mark } from "./citation";
import { CodeBlock } from "./code-block";

const Formula = onDemand(() => import("./formula"));

function textOf(node: ElementContent | undefined): string {
  return node?.type === "text" ? node.value : node?.type === "element" ? node.children.map(textOf).join("") : "";
}

const Maths = (props: { tex: string; display: boolean }): ReactNode => (
  <Formula {...props} meanwhile={<code>{props.tex}</code>} />
);

function Preformatted({ node }: ExtraProps): ReactNode {
  const [code] = node?.children ?? [];
  const classes = code?.type === "element" ? String(code.properties.className) : "";
  const language = /language-([^,]+)/.exec(classes)?.[1]?.toLowerCase() ?? "";
  const text = textOf(code).replace(/\n$/, "");
  return language === "math" ? <Maths tex={text} display /> : <CodeBlock code={text} language={language} />;
}

/** An answer may repeat what a document or a web page planted in it, so it can load nothing, and links only to the web. */
export const ELEMENTS: Components = {
  cite: Citation,
  mark: Mark,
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
    href?.startsWith("#user-content-fnref") ? null : /^(https?:\/\/|mailto:)/i.test(href ?? "") ? (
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
};
