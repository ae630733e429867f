"use client";

import { ChevronRight, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMessageActions } from "@/components/chat/message-actions";
import { Button } from "@/components/ui/button";
import type { Approval, ToolRequest } from "@/lib/runs/approvals";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { visible } from "@/lib/visible";
import { CallInput } from "./call-input";
import { ResultPart } from "./result-part";

const STATUS: Record<ToolCall["status"], string> = {
  waiting: "Waiting",
  running: "Running",
  done: "",
  failed: "Failed",
  unknown: "Outcome unknown",
  denied: "Denied",
  skipped: "Not run",
};

function Name({ call: { title, server } }: { call: ToolCall }): ReactNode {
  return (
    <span className="min-w-0 wrap-anywhere">
      <bdi className="font-medium text-ink">{visible(title)}</bdi>
      {server && <bdi className="ms-2 text-muted">{server}</bdi>}
    </span>
  );
}

function Asking({
  call,
  approval: { id, caution, record, earlier },
}: {
  call: ToolCall;
  approval: Approval<ToolRequest>;
}): ReactNode {
  const { decide } = useMessageActions();
  const [busy, setBusy] = useState(false);
  const choosing = (decision: string) => ({
    disabled: busy,
    async onClick() {
      setBusy(true);
      setBusy(await decide(id, decision));
    },
  });
  return (
    // biome-ignore lint/a11y/useSemanticElements: it has no fields
    <div role="group" aria-label="Tool approval" className="my-2 grid gap-3 rounded-2xl border bg-card p-4">
      <div>
        <p className="flex items-center gap-2">
          <Wrench size={14} aria-hidden className="shrink-0 text-muted" />
          <Name call={call} />
        </p>
        <p className="mt-1 text-muted">
          {caution ? `You always allow this tool, but ${caution}.` : "Nothing runs unless you allow it."} This is all
          that it will be sent.
        </p>
      </div>
      <CallInput call={call} />
      {record && (
        <div className="grid gap-1.5 border-t pt-3">
          <p className="text-muted">It is about this record:</p>
          <CallInput call={{ input: JSON.stringify(record) }} />
        </div>
      )}
      {earlier?.map(({ title, input }) => (
        <div key={title + input} className="grid gap-1.5 border-t pt-3">
          <p className="text-muted">
            Done for the earlier version, and not undone: <bdi className="text-ink">{visible(title)}</bdi>
          </p>
          <CallInput call={{ input }} />
        </div>
      ))}
      <div className="flex flex-wrap gap-1.5">
        <Button look="primary" {...choosing("approve")}>
          Allow
        </Button>
        {!caution && <Button {...choosing("always")}>Always allow this tool</Button>}
        <Button look="quiet" {...choosing("decline")}>
          Deny
        </Button>
      </div>
    </div>
  );
}

/** A call in its place in an answer: the question while it waits, and then its result, with the input folded away. */
export default function CallCard({ call, approval }: { call: ToolCall; approval?: Approval<ToolRequest> }): ReactNode {
  const { title, name, status, text, parts = [] } = call;
  const [open, setOpen] = useState(false);
  if (approval) return <Asking key={approval.id} call={call} approval={approval} />;
  const wrong = status === "failed" || status === "unknown";
  return (
    // biome-ignore lint/a11y/useSemanticElements: it has no fields
    <div role="group" aria-label={title} className="my-2 rounded-xl border text-[0.8125rem]">
      <details className="group/call" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="flex list-none items-center gap-2 rounded-xl px-3.5 py-2 text-muted hover:text-ink [&::-webkit-details-marker]:hidden">
          <Wrench size={13} aria-hidden className="shrink-0" />
          <Name call={call} />
          <span className={`ms-auto shrink-0 ${wrong ? "text-accent" : ""}`}>{STATUS[status]}</span>
          <ChevronRight size={13} aria-hidden className="shrink-0 transition-transform group-open/call:rotate-90" />
        </summary>
        {open && (
          <div className="mx-3.5 mb-3 grid gap-1.5 border-s-2 ps-3">
            <p className="text-muted wrap-anywhere">Input to {name}</p>
            <CallInput call={call} />
          </div>
        )}
      </details>
      <div className="grid grid-cols-1 gap-3 px-3.5 pb-3 empty:hidden">
        {wrong && text && <ResultPart part={{ type: "text", text }} />}
        {parts.map((part, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a result never changes
          <ResultPart key={index} part={part} />
        ))}
      </div>
    </div>
  );
}
