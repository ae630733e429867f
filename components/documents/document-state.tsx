"use client";

import type { ReactNode } from "react";
import { retryDocumentAction, unlockDocumentAction } from "@/app/actions/documents";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Input, Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { Document } from "@/lib/documents/documents";
import { clip, count, pageList } from "@/lib/text";

export const percent = (fraction: number): string => `${Math.floor(fraction * 100)}%`;

/** How soon to ask about some documents again, if any is still being worked on. */
export function pollInterval({ documents }: { documents: Document[] }): number | undefined {
  return documents.some(({ status }) => status === "reading" || status === "searchable") ? 800 : undefined;
}

export function describe({ status, progress, pages, scannedPages, unreadPages, error }: Document): string {
  if (error) return error;
  if (pages === null) return `Reading ${percent(progress)}`;
  return [
    count(pages, "page"),
    scannedPages.length
      ? `reading scans, ${scannedPages.length} to go`
      : status === "searchable" && `searchable, indexing ${percent(progress)}`,
    unreadPages.length > 0 && `no text could be read on ${clip(pageList(unreadPages), 120)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function PasswordForm({ document, onChange }: { document: Document; onChange(): void }): ReactNode {
  const { run, busy, error } = useAction();
  if (document.status !== "needs_password") return null;
  return (
    <>
      <form
        className="my-1 flex gap-2"
        action={(form) => void run(unlockDocumentAction(document.id, String(form.get("password"))), onChange)}
      >
        <Input
          type="password"
          name="password"
          aria-label={`Password for ${document.name}`}
          placeholder="Password"
          required
        />
        <Button type="submit" disabled={busy}>
          Open
        </Button>
      </form>
      <Problem>{error}</Problem>
    </>
  );
}

/** For a file that was kept, because reading it only ran out of time. */
export function RetryButton({ document, onChange }: { document: Document; onChange(): void }): ReactNode {
  const { run, busy, error } = useAction();
  if (document.status !== "failed" || !document.bytes) return null;
  return (
    <>
      <Button className="my-1" disabled={busy} onClick={() => run(retryDocumentAction(document.id), onChange)}>
        Try again
      </Button>
      <Problem>{error}</Problem>
    </>
  );
}

export function ConfirmDeletion({
  name,
  ...handlers
}: {
  name: string;
  onConfirm(): void;
  onClose(): void;
}): ReactNode {
  return (
    <Confirm title="Delete this PDF?" verb="Delete" {...handlers}>
      “{name}” and its index will be removed from every thread. Answers lose its passages and its name. What a chat
      model wrote about it stays.
    </Confirm>
  );
}
