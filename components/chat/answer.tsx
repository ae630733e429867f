"use client";

import { Info, RotateCcw } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { onDemand } from "@/components/ui/on-demand";
import type { Approval, ToolRequest } from "@/lib/runs/approvals";
import type { Step } from "@/lib/runs/events";
import type { MessageView } from "@/lib/runs/views";
import { citedIn } from "@/lib/turn/evidence/citations";
import { footnoteLines, withFootnoteNumbers } from "@/lib/turn/evidence/source-labels";
import { markLines } from "@/lib/turn/verify/verdicts";
import { AnswerBody } from "./answer-body";
import { Checks } from "./checks";
import { Failure } from "./failure";
import { FollowUps } from "./follow-ups";
import { Footnotes } from "./footnotes";
import { HowAnswered } from "./how-answered";
import { useMessageActions } from "./message-actions";
import { StepLine } from "./step-line";
import { Versions } from "./versions";
import { Workings } from "./workings";

const Figures = onDemand(() => import("./figures"));

interface Props {
  message: MessageView;
  /** While it is being written. */
  step: Step | undefined;
  /** While it waits to use a tool. */
  approval: Approval<ToolRequest> | undefined;
  last: boolean;
  linked: boolean;
}

const HOW = "How this was answered";

function provenance({ status, provider, sources, route, text, calls }: MessageView): string {
  const parts = [status === "stopped" && "Stopped"];
  if (text && provider === "none" && sources.length)
    parts.push(`${sources[0]?.type === "query" ? "Computed" : "Quoted word for word"}, with no chat model`);
  if (text && provider === "builtin") parts.push("Written by the built-in model");
  if (text && provider && provider !== "none" && route === "direct" && !calls && !citedIn({ text, sources }).length)
    parts.push("From the model’s own knowledge");
  return parts.filter(Boolean).join(" · ");
}

function withSources(message: MessageView): string {
  const marks = message.doubts?.length ? markLines(message) : [];
  return [withFootnoteNumbers(message), footnoteLines(message).join("\n"), marks.join("\n")]
    .filter(Boolean)
    .join("\n\n");
}

export const Answer = memo(function Answer({ message, step, approval, last, linked }: Props): ReactNode {
  const { id, text, status, error, notices = [] } = message;
  const { openSource, retry } = useMessageActions();
  const [unfolded, setUnfolded] = useState(false);
  const running = status === "running";
  return (
    <article
      id={id}
      tabIndex={-1}
      aria-label="Footnote"
      aria-busy={running}
      className={`min-w-0 scroll-mt-8 rounded outline-none ${linked ? "bg-tint/60 ring-10 ring-tint/60" : ""}`}
    >
      {message.speaker && <bdi className="block text-xs font-medium text-muted">{message.speaker}</bdi>}
      <Workings message={message} />
      <AnswerBody message={message} approval={approval} />
      {running && (step || !text) && <StepLine step={step ?? { label: "Thinking" }} />}
      {message.figures && <Figures figures={message.figures} />}
      {!running && text && <Footnotes key={id} message={message} onOpen={openSource} />}
      {!running && message.provider !== "none" && <Checks message={message} />}
      {notices.map((notice) => (
        <p key={notice} className="mt-2 text-xs text-muted">
          {notice}
        </p>
      ))}
      {last && !running && <FollowUps message={message} />}
      {error && <Failure message={message} last={last} />}
      {!running && !approval && (
        <div className="-ms-2 mt-1 flex flex-wrap items-center text-xs text-muted">
          <Versions message={message} />
          {text && <CopyButton label="Copy with sources" text={() => withSources(message)} />}
          {!error && message.parentId && (
            <IconButton icon={RotateCcw} label="Answer again" onClick={({ detail }) => detail < 2 && retry(id)} />
          )}
          {text && message.route && (
            <Button
              look="quiet"
              title={HOW}
              aria-expanded={unfolded}
              className="px-2! font-normal"
              onClick={() => setUnfolded(!unfolded)}
            >
              <Info size={16} aria-hidden />
              <span className={last ? "" : "sr-only"}>{HOW}</span>
            </Button>
          )}
          <span className="ms-2 empty:hidden">{provenance(message)}</span>
        </div>
      )}
      {unfolded && !running && <HowAnswered message={message} />}
    </article>
  );
});
