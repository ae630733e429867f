"use client";

import { Fragment, type ReactNode } from "react";
import { NOT_LOADED, onDemand } from "@/components/ui/on-demand";
import type { Approval, ToolRequest } from "@/lib/runs/approvals";
import type { MessageView } from "@/lib/runs/views";
import { Markdown } from "./markdown";
import { useMessageActions } from "./message-actions";

const CallCard = onDemand(() => import("@/components/tools/call-card"));

/** An answer's text, with each call to a tool where it was made. */
export function AnswerBody({
  message,
  approval,
}: {
  message: MessageView;
  approval?: Approval<ToolRequest>;
}): ReactNode {
  const { text, status, sources, doubts, calls = [] } = message;
  const { openSource } = useMessageActions();
  const starts = [...new Set([0, ...calls.map(({ at }) => at)])].sort((a, b) => a - b);
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length;
    const within = doubts?.filter((doubt) => doubt.end > start && doubt.end <= end);
    return (
      <Fragment key={start}>
        {calls
          .filter(({ at }) => at === start)
          .map((call) => (
            <CallCard
              key={call.id}
              call={call}
              approval={approval?.callId === call.id ? approval : undefined}
              meanwhile={<div className="my-2 h-9 rounded-xl border" />}
              failed={<p className="my-2 text-muted">{NOT_LOADED}</p>}
            />
          ))}
        {text.slice(start, end).trim() && (
          <Markdown
            text={text.slice(start, end)}
            sources={sources}
            doubts={calls.length ? within?.map((doubt) => ({ ...doubt, end: doubt.end - start })) : doubts}
            streaming={status === "running" && end === text.length}
            onOpen={openSource}
          />
        )}
      </Fragment>
    );
  });
}
