"use client";

import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { onDemand } from "@/components/ui/on-demand";
import { useSeen } from "@/components/ui/use-seen";

const Highlighted = onDemand(() => import("./highlighted"));

/** Beyond this, colouring would hold up the page. */
const MOST_HIGHLIGHTED = 20_000;

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const [block, seen] = useSeen<HTMLDivElement>();
  const coloured = seen && language && code.length <= MOST_HIGHLIGHTED;
  return (
    <div ref={block} dir="ltr" className="code-block">
      <div className="flex items-center justify-between ps-3 pe-0.5 pt-0.5 font-sans text-xs text-muted select-none">
        <span className="truncate">{language || "text"}</span>
        <CopyButton label="Copy code" text={() => code} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, which takes the focus to do by keyboard */}
      <pre tabIndex={0}>
        <code>{coloured ? <Highlighted code={code} language={language} meanwhile={code} /> : code}</code>
      </pre>
    </div>
  );
}
