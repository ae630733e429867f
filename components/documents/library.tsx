"use client";

import { Download, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { deleteDocumentAction, renameDocumentAction } from "@/app/actions/documents";
import { useStartThread } from "@/components/chat/use-start-thread";
import { useShell } from "@/components/shell/context";
import { SpaceSelect } from "@/components/spaces/space-select";
import { useSharing } from "@/components/spaces/use-sharing";
import { announceChange } from "@/components/threads/changes";
import { Button, IconButton } from "@/components/ui/button";
import { InlineEdit, Problem } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { Page } from "@/components/ui/page";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { Document } from "@/lib/documents/documents";
import { ConfirmDeletion, describe, PasswordForm, pollInterval, RetryButton } from "./document-state";
import { SpaceUpload } from "./space-upload";

const sizeOf = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;

function Row({ document, onChange }: { document: Document; onChange(): void }): ReactNode {
  const { id, name, bytes, sharedBy } = document;
  const { writable, items } = useSharing("document", document);
  const { run, error } = useAction();
  const start = useStartThread({ spaceId: document.spaceId });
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
          {sharedBy && (
            <>
              {" "}
              · From <bdi>{sharedBy}</bdi>
            </>
          )}
        </p>
        {writable && <PasswordForm document={document} onChange={onChange} />}
        {writable && <RetryButton document={document} onChange={onChange} />}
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
          ...(writable ? [{ label: "Rename", icon: Pencil, onSelect: () => setMode("renaming") }] : []),
          ...(bytes ? items : []),
          ...(bytes
            ? [
                {
                  label: "Download",
                  icon: Download,
                  onSelect: () => location.assign(`/api/v1/documents/${id}/file?download`),
                },
              ]
            : []),
          ...(writable ? [{ label: "Delete everywhere", icon: Trash2, onSelect: () => setMode("deleting") }] : []),
        ]}
      />
      {mode === "deleting" && (
        <ConfirmDeletion
          name={name}
          onConfirm={() => run(deleteDocumentAction(id), onChange).then(() => announceChange())}
          onClose={() => setMode(undefined)}
        />
      )}
    </li>
  );
}

export function Library({ spaceId, initial }: { spaceId: string; initial: Document[] }): ReactNode {
  const url = `/api/v1/documents?spaceId=${spaceId}`;
  const [{ documents }, refresh] = useResource(url, { documents: initial }, pollInterval);
  const router = useRouter();
  const space = useShell().spaces.find(({ id }) => id === spaceId);
  const shared = space?.kind !== "personal";
  return (
    <Page
      title="Documents"
      lead={`${shared ? `The documents that everyone in ${space?.name} can read` : "Every file that you have uploaded"}. Attach one to any thread from its paperclip, with no second upload.`}
    >
      <div className="mb-5 flex flex-wrap items-center gap-2 empty:hidden">
        <SpaceSelect value={spaceId} onChange={({ target }) => router.push(`/documents?space=${target.value}`)} />
        {shared && space?.writable && <SpaceUpload url={url} onUploaded={refresh} />}
      </div>
      {documents.length ? (
        <ul className="divide-y border-t">
          {documents.map((document) => (
            <Row key={document.id} document={document} onChange={refresh} />
          ))}
        </ul>
      ) : (
        <p className="font-serif text-lg text-muted">
          {shared
            ? "Nothing has been shared yet."
            : "Nothing yet. Drop a file into a thread, and it will be listed here."}
        </p>
      )}
    </Page>
  );
}
