"use client";

import { Ellipsis, FileText, FileWarning, Trash2, Unlink, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { deleteDocumentAction, detachDocumentAction } from "@/app/actions/documents";
import { useShell } from "@/components/shell/context";
import { useSharing } from "@/components/spaces/use-sharing";
import { announceChange } from "@/components/threads/changes";
import { IconButton } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { useAction } from "@/components/ui/use-action";
import type { Document } from "@/lib/documents/documents";
import { ConfirmDeletion, describe, PasswordForm, percent, RetryButton } from "./document-state";

interface ChipProps {
  name: string;
  state: string;
  troubled: boolean;
  progress?: number;
  control: ReactNode;
  children?: ReactNode;
  onOpen?: () => void;
}

function Chip({ name, state, troubled, progress, control, children, onOpen }: ChipProps): ReactNode {
  const Icon = troubled ? FileWarning : FileText;
  return (
    <li
      className={`relative flex max-w-full items-start gap-2 overflow-hidden rounded-xl border bg-card py-1.5 ps-3 pe-1 sm:max-w-sm ${troubled ? "order-first" : "max-sm:grow max-sm:basis-2/5 max-sm:gap-0 max-sm:py-0 max-sm:pe-0"}`}
    >
      <Icon size={16} aria-hidden className={`mt-2.5 shrink-0 text-accent ${troubled ? "" : "max-sm:hidden"}`} />
      <div className="min-w-0 grow self-center">
        <button
          type="button"
          dir="auto"
          disabled={!onOpen}
          onClick={onOpen}
          className="block max-w-full truncate font-medium enabled:hover:underline"
        >
          {name}
        </button>
        <p
          role={troubled ? "alert" : undefined}
          className={`text-xs ${troubled ? "text-accent" : "text-muted max-sm:line-clamp-2"}`}
        >
          {state}
        </p>
        {children}
      </div>
      {control}
      {progress !== undefined && (
        <span
          aria-hidden
          className="absolute start-0 bottom-0 h-0.5 bg-accent transition-[width]"
          style={{ width: percent(progress) }}
        />
      )}
    </li>
  );
}

function Attached({
  threadId,
  document,
  onChange,
  onOpen,
}: {
  threadId: string;
  document: Document;
  onOpen(document: Document): void;
  onChange(): void;
}): ReactNode {
  const { id, name, status, progress } = document;
  const { run, error } = useAction();
  const { writable, items } = useSharing("document", document);
  const [deleting, setDeleting] = useState(false);
  const remove = (): Promise<boolean> => run(deleteDocumentAction(id), () => announceChange());
  const control =
    status === "failed" && !document.bytes && writable ? (
      <IconButton icon={X} label={`Dismiss ${name}`} onClick={remove} />
    ) : (
      <Menu
        trigger={<IconButton icon={Ellipsis} label={`Options for ${name}`} />}
        items={[
          {
            label: "Take off this thread",
            icon: Unlink,
            onSelect: () => run(detachDocumentAction(threadId, id), onChange),
          },
          ...items,
          ...(writable ? [{ label: "Delete everywhere", icon: Trash2, onSelect: () => setDeleting(true) }] : []),
        ]}
      />
    );
  return (
    <Chip
      name={name}
      state={describe(document)}
      troubled={Boolean(document.error)}
      progress={status === "reading" || status === "searchable" ? progress : undefined}
      control={control}
      onOpen={document.pages ? () => onOpen(document) : undefined}
    >
      <PasswordForm document={document} onChange={onChange} />
      <RetryButton document={document} onChange={onChange} />
      <Problem>{error}</Problem>
      {deleting && <ConfirmDeletion name={name} onConfirm={remove} onClose={() => setDeleting(false)} />}
    </Chip>
  );
}

/** A thread's documents, and its uploads while they last. */
export function Attachments({
  threadId,
  documents,
  onChange,
  onOpen,
}: {
  onOpen(document: Document): void;
  threadId: string;
  documents: Document[];
  onChange(): void;
}): ReactNode {
  const uploads = useShell().uploads.pending.filter((upload) => upload.threadId === threadId);
  const sending = uploads.filter(({ error }) => !error).length;
  useEffect(() => {
    if (sending) return onChange; // runs when an upload ends
  }, [sending, onChange]);

  // The server lists a file from its first byte, and the upload's own chip stands for it until the last.
  const stored = documents.filter(({ status, bytes }) => !(sending && status === "reading" && !bytes));
  if (!stored.length && !uploads.length) return null;
  return (
    <ul
      aria-label="Documents in this thread"
      className="mb-2 flex max-h-[min(18rem,35dvh)] flex-wrap items-start gap-2 overflow-y-auto"
    >
      {stored.map((document) => (
        <Attached key={document.id} threadId={threadId} document={document} onChange={onChange} onOpen={onOpen} />
      ))}
      {uploads.map(({ key, name, progress, error, dismiss }) => (
        <Chip
          key={key}
          name={name}
          state={error ?? `Uploading ${percent(progress)}`}
          troubled={Boolean(error)}
          progress={error ? undefined : progress}
          control={<IconButton icon={X} label={`${error ? "Dismiss" : "Cancel"} ${name}`} onClick={dismiss} />}
        />
      ))}
    </ul>
  );
}
