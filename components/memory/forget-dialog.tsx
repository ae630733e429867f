"use client";

import { type ReactNode, useEffect, useState } from "react";
import { countTracesAction } from "@/app/actions/memories";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox } from "@/components/ui/field";
import { settle } from "@/components/ui/use-action";
import type { Memory } from "@/lib/memory/memories";
import { clip, count } from "@/lib/text";

interface Props {
  memory: Memory;
  onForget(messages: "keep" | "delete"): void;
  onClose(): void;
}

export function ForgetDialog({ memory: { id, content, shared }, onForget, onClose }: Props): ReactNode {
  const [traces, setTraces] = useState(0);
  const [deleting, setDeleting] = useState(false);
  useEffect(() => void settle(countTracesAction(id)).then((result) => result.error || setTraces(result.value)), [id]);
  const choice = traces > 0 && (
    <Checkbox checked={deleting} onChange={({ target }) => setDeleting(target.checked)}>
      Also delete the text of {count(traces, "message")} that said it, answered it or used it
    </Checkbox>
  );
  return (
    <Confirm
      title="Forget this?"
      verb="Forget"
      choice={choice}
      onConfirm={() => onForget(deleting ? "delete" : "keep")}
      onClose={onClose}
    >
      “{clip(content, 200)}” and its earlier versions will be deleted{shared && `, for everyone in ${shared.space}`}.
      The messages that it came from are never used again.
    </Confirm>
  );
}
