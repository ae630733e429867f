"use client";

import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { NOT_LOADED, onDemand } from "@/components/ui/on-demand";
import type { ModelChoice } from "@/lib/models/chat-model";
import type { ModelStatus } from "@/lib/models/status";
import { nameOf } from "./provider-names";

const ModelList = onDemand(() => import("./model-list"));

export interface Choosing {
  /** Unset where nothing is to be marked as chosen. */
  choice?: ModelChoice | null;
  /** Null goes back to the default. */
  onChoose(choice: ModelChoice | null): void;
}

/** `children` is the button that opens it. `unchosen` names what null stands for. */
export function ModelPicker({
  children,
  choice,
  onChoose,
  unchosen = "Use the default",
}: Choosing & { children: ReactNode; unchosen?: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const choose: Choosing["onChoose"] = (chosen) => {
    setOpen(false);
    onChoose(chosen);
  };
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Choose a model"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="z-50 w-[min(21rem,94vw)] overflow-hidden rounded-xl border bg-card shadow-lg outline-none"
        >
          <ModelList
            choice={choice}
            unchosen={unchosen}
            onChoose={choose}
            meanwhile={<p className="p-4 text-muted">Loading…</p>}
            failed={
              <p role="alert" className="p-4 text-accent">
                {NOT_LOADED}
              </p>
            }
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** The picker, as a button that names the model that will answer. */
export function CurrentModel({
  status,
  look,
  action = "Model:",
  ...picker
}: Choosing & {
  status: ModelStatus | undefined;
  look: "quiet" | "plain";
  action?: string;
  unchosen?: string;
}): ReactNode {
  const current = picker.choice ?? (status && { provider: status.provider, id: status.model });
  const name = current ? nameOf(current) : "Model";
  return (
    <ModelPicker {...picker}>
      <Button
        look={look}
        aria-label={current ? `${action} ${name}` : name}
        className="min-w-0 shrink! px-2! font-normal"
      >
        <span className="truncate">{name}</span>
        <ChevronDown size={14} aria-hidden className="shrink-0" />
      </Button>
    </ModelPicker>
  );
}
