"use client";

import { Fragment, type ReactNode, useMemo, useRef } from "react";
import { NOT_LOADED, onDemand } from "@/components/ui/on-demand";
import { type Block, parseBlocks } from "@/lib/language/markdown";
import type { Approval, ToolRequest } from "@/lib/runs/approvals";
import type { MessageView } from "@/lib/runs/views";
import { citationsIn } from "@/lib/turn/evidence/citations";
import { CitingContext } from "./citation";
import { Markdown } from "./markdown";
import { useMessageActions } from "./message-actions";
import { withTokens } from "./remark-marks";

const CallCard = onDemand(() => import("@/components/tools/call-card"));

/** An answer's text, with each call to a tool where it was made. */
export function AnswerBody({
  message,
  approval,
}: {
  message: MessageView;
  approval?: Approval<ToolRequest>;
}): ReactNode {
  const { text, status, sources, sentences, calls = [] } = message;
  const { openSource } = useMessageActions();
  const starts = [...new Set([0, ...calls.map(({ at }) => at)])].sort((a, b) => a - b);
  // Only a cache: it is checked against the text each time.
  const blocks = useRef<Block[]>([]);
  const citations = useMemo(() => {
    if (sources.length) blocks.current = parseBlocks(text, blocks.current);
    return citationsIn(text, sources.length, blocks.current);
  }, [text, sources.length]);
  const used = [...new Set(citations.flatMap(({ numbers }) => numbers))].join();
  const citing = useMemo(
    () => ({ sources, sentences, order: used.split(",").map(Number), onOpen: openSource }),
    [sources, sentences, used, openSource],
  );
  const parts = starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length;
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
            text={withTokens(text, [start, end], citations, sentences)}
            streaming={status === "running" && end === text.length}
          />
        )}
      </Fragment>
    );
  });
  return <CitingContext value={citing}>{parts}</CitingContext>;
}
