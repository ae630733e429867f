"use client";

import type { ReactNode } from "react";
import { retryDocumentAction, unlockDocumentAction } from "@/app/actions/documents";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Input, Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { Document } from "@/lib/documents/documents";
import { extentOf } from "@/lib/documents/views";
import { clip, pageList } from "@/lib/text";

export const percent = (fraction: number): string => `${Math.floor(fraction * 100)}%`;

/** How soon to ask about some documents again, if any is still being worked on. */
export function pollInterval({ documents }: { documents: Document[] }): number | undefined {
  return documents.some(({ status }) => status === "reading" || status === "searchable") ? 800 : undefined;
}

function describeDownload({ language, bytes, totalBytes }: NonNullable<Document["ocrDownload"]>): string {
  const done = totalBytes ? percent(Math.min(1, bytes / totalBytes)) : bytes > 0 && `${(bytes / 1e6).toFixed(1)} MB`;
  return `fetching ${language === "speech" ? "the speech model" : `${language} for OCR`}${done ? `, ${done}` : ""}`;
}

export function describe(document: Document): string {
  const { status, view, progress, pages, scannedPages, unreadPages, ocrDownload, ocrProblem, error } = document;
  if (error) return error;
  if (pages === null) return `Reading ${percent(progress)}`;
  const isSound = view === "recording";
  const unread = clip(pageList(unreadPages), 120);
  return [
    extentOf(document),
    ocrDownload && describeDownload(ocrDownload),
    scannedPages.length
      ? `${isSound ? "transcribing" : "reading scans"}, ${scannedPages.length} to go`
      : status === "searchable" && `searchable, indexing ${percent(progress)}`,
    unreadPages.length > 0 &&
      (isSound
        ? `could not transcribe ${unread.replace("page", "minute")}`
        : `${ocrProblem ? "could not read" : "no text could be read on"} ${unread}`),
    ocrProblem,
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

/** For a file that ran out of time, or whose OCR data or speech model could not be fetched. */
export function RetryButton({ document, onChange }: { document: Document; onChange(): void }): ReactNode {
  const { run, busy, error } = useAction();
  const canRetry = document.status === "failed" ? document.bytes : document.ocrProblem && !document.scannedPages.length;
  if (!canRetry) return null;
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
    <Confirm title="Delete this document?" verb="Delete" {...handlers}>
      “{name}” and its index will be removed from every thread. Answers lose its passages and its name. What a chat
      model wrote about it stays. A memory that holds it is forgotten.
    </Confirm>
  );
}
