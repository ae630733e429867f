"use client";

import { memo, type ReactNode, useRef } from "react";
import ReactMarkdown from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkParse from "remark-parse";
import remend from "remend";
import { type PluggableList, unified } from "unified";
import { withFormulaMarks } from "@/lib/language/formulas";
import { isTooTangled } from "@/lib/language/markdown";
import { settledPieces } from "./blocks";
import { ELEMENTS } from "./markdown-elements";
import { remarkBr } from "./remark-br";
import { remarkDirection } from "./remark-direction";
import { remarkMarks, withoutTokens } from "./remark-marks";
import { remarkSyntax } from "./remark-syntax";

const PLUGINS: PluggableList = [
  remarkSyntax,
  remarkCjkFriendly, // CommonMark wants a space beside "（含税）**", and Chinese and Japanese have none
  remarkBreaks,
  remarkBr,
  remarkDirection,
  remarkMarks,
];
const parser = unified().use(remarkParse).use(PLUGINS).freeze();
/** A link's definition may be in another piece than the link. */
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

/** Unfinished emphasis and links are closed for the while. A "<" or a "$$" may be only what it looks like. */
const MENDING = { linkMode: "text-only", htmlTags: false, katex: false } as const;
/** Held back until the next character shows whether they open emphasis. If they close it, mending puts them back. */
const LAST_STARS = /\*{1,3}$/;
/** remend takes the asterisks of "は**「" for no emphasis, unless something other than punctuation follows them. */
const BEFORE_BRACKET = /(?<=\p{Lo}\*{1,3})(?=[\p{Ps}\p{Pi}])/gu;
const FILLER = "\uffff";

const mended = (markdown: string): string =>
  remend(markdown.replace(LAST_STARS, "").replace(BEFORE_BRACKET, FILLER), MENDING).replaceAll(FILLER, "");

const Piece = memo(function Piece({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown components={ELEMENTS} remarkPlugins={PLUGINS}>
      {text}
    </ReactMarkdown>
  );
});

export const Markdown = memo(function Markdown({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const markdown = withFormulaMarks(text);
  // Only a cache: it is checked against the text each time.
  const settled = useRef<string[]>([]);
  // The server draws the page too, and would serve nobody else meanwhile.
  if (isTooTangled(markdown))
    return <div className="prose wrap-anywhere whitespace-pre-wrap">{withoutTokens(text)}</div>;
  if (streaming) settled.current = settledPieces(markdown, settled.current, (rest) => parser.parse(rest));
  else if (DEFINITION.test(markdown) || !markdown.startsWith(settled.current.join(""))) settled.current = [];
  const rest = markdown.slice(settled.current.join("").length);
  const pieces = [...settled.current, streaming ? mended(rest) : rest];
  return (
    <div className="prose">
      {pieces.map((piece, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: pieces are only ever added at the end
        <Piece key={index} text={piece} />
      ))}
    </div>
  );
});
