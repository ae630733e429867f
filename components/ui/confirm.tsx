"use client";

import { AlertDialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./button";

interface Props {
  title: string;
  verb: string;
  children: ReactNode;
  /** Something to decide along with it. */
  choice?: ReactNode;
  disabled?: boolean;
  onConfirm(): void;
  onClose(): void;
}

/** Asks before something is deleted. It is open for as long as it is rendered. */
export function Confirm({ title, verb, children, choice, disabled, onConfirm, onClose }: Props): ReactNode {
  const [opener] = useState(() => document.activeElement);
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className="fixed inset-0 z-50 bg-black/40" />
        <AlertDialog.Content
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus({ preventScroll: true })}
          className="fixed top-1/4 left-1/2 z-50 w-[min(26rem,92vw)] -translate-x-1/2 rounded-2xl border bg-card p-6 shadow-xl"
        >
          <AlertDialog.Title className="font-serif text-xl wrap-break-word">{title}</AlertDialog.Title>
          <AlertDialog.Description className="mt-2 wrap-break-word text-muted">{children}</AlertDialog.Description>
          {choice && <div className="mt-4">{choice}</div>}
          <div className="mt-6 flex justify-end gap-2">
            <AlertDialog.Cancel asChild>
              <Button>Cancel</Button>
            </AlertDialog.Cancel>
            <AlertDialog.Action asChild>
              <Button look="primary" disabled={disabled} onClick={onConfirm}>
                {verb}
              </Button>
            </AlertDialog.Action>
          </div>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
