"use client";

import type { ReactNode } from "react";
import type { Remembered } from "@/lib/memory/thread-memories";
import type { Approval } from "@/lib/runs/approvals";
import type { Step } from "@/lib/runs/events";
import type { MessageView } from "@/lib/runs/views";
import { Answer } from "./answer";
import { useMessageActions } from "./message-actions";
import { Question } from "./question";
import { RememberedLine } from "./remembered-line";
import { type Progress, withProgress } from "./run-reader";
import { Versions } from "./versions";

interface Props {
  messages: MessageView[];
  progress: Progress | undefined;
  step: Step | undefined;
  approval: Approval | null;
  remembered: Remembered[];
  linked: string | undefined;
}

export function Messages({ messages, progress, step, approval, remembered, linked }: Props): ReactNode {
  const { memoriesChanged } = useMessageActions();
  const rememberedFrom = Map.groupBy(remembered, ({ messageId }) => messageId);
  return messages.map((message, index) => {
    const { id, parentId, role, status } = message;
    // Siblings share a key, so the arrows between them keep the focus.
    const key = parentId ?? "first";
    if (message.erased)
      return (
        <div
          key={key}
          id={id}
          className={`mb-6 flex items-center text-xs text-muted ${role === "user" ? "self-end" : ""}`}
        >
          <i>Deleted along with a memory.</i>
          <Versions message={message} />
        </div>
      );
    if (role === "user") return <Question key={key} message={message} linked={id === linked} />;
    const running = status === "running";
    return (
      <div key={key} className="mb-6 grid min-w-0 gap-1">
        <Answer
          message={running && progress ? withProgress(message, progress) : message}
          step={running ? step : undefined}
          approval={approval?.kind === "tool" && approval.messageId === id ? approval : undefined}
          last={index === messages.length - 1}
          linked={id === linked}
        />
        {rememberedFrom.get(parentId ?? "")?.map((memory) => (
          <RememberedLine key={memory.id} memory={memory} onUndone={memoriesChanged} />
        ))}
      </div>
    );
  });
}
