"use client";

import { type ReactNode, useEffect, useState } from "react";
import { reachOfForgettingAction } from "@/app/actions/memories";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox } from "@/components/ui/field";
import { settle } from "@/components/ui/use-action";
import type { Reach } from "@/lib/memory/forget";
import type { Memory } from "@/lib/memory/memories";
import { clip, count } from "@/lib/text";

interface Props {
  memory: Memory;
  onForget(messages: "keep" | "delete", copies: "keep" | "forget"): void;
  onClose(): void;
}

export function ForgetDialog({ memory: { id, content, shared }, onForget, onClose }: Props): ReactNode {
  const [{ messages, copies }, setReach] = useState<Reach>({ messages: 0, copies: [] });
  const [deleting, setDeleting] = useState(false);
  const [everywhere, setEverywhere] = useState(false);
  useEffect(
    () => void settle(reachOfForgettingAction(id)).then((result) => result.error || setReach(result.value)),
    [id],
  );
  const choice = (messages > 0 || copies.length > 0) && (
    <div className="grid gap-3">
      {copies.length > 0 && (
        <Checkbox checked={everywhere} onChange={({ target }) => setEverywhere(target.checked)}>
          Also forget what you shared of it with <bdi>{copies.map(({ space }) => space).join(", ")}</bdi>
        </Checkbox>
      )}
      {messages > 0 && (
        <Checkbox checked={deleting} onChange={({ target }) => setDeleting(target.checked)}>
          Also delete the text of {count(messages, "message")} that said it, answered it or used it
        </Checkbox>
      )}
    </div>
  );
  return (
    <Confirm
      title="Forget this?"
      verb="Forget"
      choice={choice}
      onConfirm={() => onForget(deleting ? "delete" : "keep", everywhere ? "forget" : "keep")}
      onClose={onClose}
    >
      “{clip(content, 200)}” and its earlier versions will be deleted{shared && `, for everyone in ${shared.space}`}.
      The messages that it came from are never used again.
    </Confirm>
  );
}
