"use client";

import { Download, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { deleteDocumentAction, renameDocumentAction } from "@/app/actions/documents";
import { useStartThread } from "@/components/chat/use-start-thread";
import { Button, IconButton } from "@/components/ui/button";
import { InlineEdit, Problem } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { Page } from "@/components/ui/page";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { Document } from "@/lib/documents/documents";
import { ConfirmDeletion, describe, PasswordForm, pollInterval } from "./document-state";

const sizeOf = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;

function Row({ document, onChange }: { document: Document; onChange(): void }): ReactNode {
  const { id, name, bytes } = document;
  const { run, error } = useAction();
  const start = useStartThread();
  const [mode, setMode] = useState<"renaming" | "deleting">();
  const rename = (changed?: string): void => {
    setMode(undefined);
    if (changed) void run(renameDocumentAction(id, changed), onChange);
  };
  return (
    <li className="flex items-start gap-1 py-3">
      <div className="me-2 min-w-0 flex-1">
        {mode === "renaming" ? (
          <InlineEdit label="Document name" value={name} maxLength={200} onDone={rename} />
        ) : (
          <p dir="auto" className="truncate font-serif text-[1.0625rem]">
            {name}
          </p>
        )}
        <p className="mt-1 text-xs text-muted">
          {describe(document)}
          {document.pages !== null && ` · ${sizeOf(bytes)}`}
        </p>
        <PasswordForm document={document} onChange={onChange} />
        <Problem>{error ?? start.error}</Problem>
      </div>
      {!document.error && (
        <Button aria-label={`Ask about ${name}`} onClick={() => start.withDocument(id)}>
          Ask
        </Button>
      )}
      <Menu
        trigger={<IconButton icon={Ellipsis} label={`Options for ${name}`} />}
        items={[
          { label: "Rename", icon: Pencil, onSelect: () => setMode("renaming") },
          ...(bytes
            ? [
                {
                  label: "Download",
                  icon: Download,
                  onSelect: () => location.assign(`/api/v1/documents/${id}/file?download`),
                },
              ]
            : []),
          { label: "Delete everywhere", icon: Trash2, onSelect: () => setMode("deleting") },
        ]}
      />
      {mode === "deleting" && (
        <ConfirmDeletion
          name={name}
          onConfirm={() => run(deleteDocumentAction(id), onChange)}
          onClose={() => setMode(undefined)}
        />
      )}
    </li>
  );
}

export function Library({ initial }: { initial: Document[] }): ReactNode {
  const [{ documents }, refresh] = useResource("/api/v1/documents", { documents: initial }, pollInterval);
  return (
    <Page
      title="Documents"
      lead="Every PDF that you have uploaded. Attach one to any thread from its paperclip, with no second upload."
    >
      {documents.length ? (
        <ul className="divide-y border-t">
          {documents.map((document) => (
            <Row key={document.id} document={document} onChange={refresh} />
          ))}
        </ul>
      ) : (
        <p className="font-serif text-lg text-muted">
          Nothing yet. Drop a PDF into a thread, and it will be listed here.
        </p>
      )}
    </Page>
  );
}
