"use client";

import { Check, Copy, RotateCcw } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import type { Source } from "@/lib/chat/evidence";
import type { Step } from "@/lib/chat/runs/events";
import type { MessageView } from "@/lib/chat/views";
import { count } from "@/lib/text";
import { Footnotes, footnotesAsText } from "./footnotes";
import { HowAnswered } from "./how-answered";
import { Markdown } from "./markdown";
import { StepLine } from "./step-line";

interface Props {
  message: MessageView;
  step: Step | undefined;
  onOpen(source: Source): void;
  onRetry: (() => void) | undefined;
}

function provenance({ status, provider, sources, route, text }: MessageView): string {
  const cites = sources.some((_, index) => text.includes(`[${index + 1}]`));
  const parts = [status === "stopped" && "Stopped"];
  if (provider === "none" && sources.length) parts.push("Quoted word for word, with no chat model");
  if (provider === "builtin") parts.push("Written by the small built-in model");
  if (provider && provider !== "none" && route === "direct" && !cites) parts.push("From the model’s own knowledge");
  return parts.filter(Boolean).join(" · ");
}

function CopyButton({ message }: { message: MessageView }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(`${message.text}\n\n${footnotesAsText(message)}`.trim());
    setCopied(true);
    setTimeout(() => setCopied(false), 1_500);
  };
  return <IconButton icon={copied ? Check : Copy} label={copied ? "Copied" : "Copy with sources"} onClick={copy} />;
}

export const Answer = memo(function Answer({ message, step, onOpen, onRetry }: Props): ReactNode {
  const { id, text, status, sources, error, doubts, notices = [] } = message;
  const [unfolded, setUnfolded] = useState(false);
  const running = status === "running";
  return (
    <article id={id} aria-label="Footnote" aria-busy={running} className="min-w-0">
      {message.speaker && <p className="text-xs font-medium text-muted">{message.speaker}</p>}
      {text && <Markdown text={text} sources={sources} doubts={doubts} streaming={running} onOpen={onOpen} />}
      {running && (!text || step?.label === "Reconnecting") && <StepLine step={step ?? { label: "Thinking" }} />}
      {!running && text && <Footnotes message={message} onOpen={onOpen} />}
      {doubts && doubts.length > 0 && (
        <p className="mt-2 text-xs text-accent">
          {count(doubts.length, "marked sentence")} could not be confirmed in the cited source.{" "}
          {doubts.length === 1 && doubts[0]?.reason}
        </p>
      )}
      {notices.map((notice) => (
        <p key={notice} className="mt-2 text-xs text-muted">
          {notice}
        </p>
      ))}
      {error && (
        <div className="mt-3 flex items-center gap-3 rounded-xl bg-tint px-4 py-3 first:mt-0">
          <p role="alert" className="flex-1">
            {error}
          </p>
          {onRetry && <Button onClick={onRetry}>Retry</Button>}
        </div>
      )}
      {!running && !error && (
        <div className="-ms-2 mt-1 flex flex-wrap items-center text-xs text-muted">
          {text && <CopyButton message={message} />}
          {onRetry && <IconButton icon={RotateCcw} label="Answer again" onClick={onRetry} />}
          {message.route && (
            <Button
              look="quiet"
              aria-expanded={unfolded}
              className="px-2! font-normal"
              onClick={() => setUnfolded(!unfolded)}
            >
              How this was answered
            </Button>
          )}
          <span className="ms-2">{provenance(message)}</span>
        </div>
      )}
      {unfolded && <HowAnswered message={message} />}
    </article>
  );
});
