"use client";

import { FileText, Paperclip, Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useShell } from "@/components/shell/context";
import { IconButton } from "@/components/ui/button";
import { Menu } from "@/components/ui/menu";
import { useResource } from "@/components/ui/use-resource";
import type { Document } from "@/lib/documents/documents";
import { FileInput } from "./file-input";

export interface AttachProps {
  attachedIds: string[];
  onFiles(files: File[]): void;
  onDocument(id: string): void;
}

/** Opens the file picker or, when the library has something to offer, a choice between the two. */
export function AttachMenu({ attachedIds, onFiles, onDocument }: AttachProps): ReactNode {
  const { profile, spaces } = useShell();
  const input = useRef<HTMLInputElement>(null);
  const [{ documents }, refresh] = useResource<{ documents: Document[] }>(
    "/api/v1/documents",
    { documents: [] },
    () => undefined,
  );
  const offered = documents.filter(({ id, status }) => status !== "failed" && !attachedIds.includes(id));
  const pick = (): void => input.current?.click();
  const button = { icon: Paperclip, label: "Attach a file", onPointerEnter: refresh, onFocus: refresh };
  return (
    <>
      <FileInput ref={input} onFiles={onFiles} />
      {offered.length ? (
        <Menu
          trigger={<IconButton {...button} />}
          items={[
            { label: "Upload a file", icon: Upload, onSelect: pick },
            "separator",
            ...offered.map(({ id, name, spaceId }) => ({
              key: id,
              label: spaceId === profile.id ? name : `${spaces.find((space) => space.id === spaceId)?.name}: ${name}`,
              icon: FileText,
              onSelect: () => onDocument(id),
            })),
          ]}
        />
      ) : (
        <IconButton {...button} onClick={pick} />
      )}
    </>
  );
}
