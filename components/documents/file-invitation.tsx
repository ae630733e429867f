"use client";

import { FileUp } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { FileInput } from "./file-input";

export function FileInvitation({ onFiles }: { onFiles(files: File[]): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <FileInput ref={input} onFiles={onFiles} />
      <button
        type="button"
        onClick={() => input.current?.click()}
        className="flex w-full items-center gap-3 rounded-xl border border-dashed border-muted/50 px-4 py-3 text-start hover:bg-ink/3"
      >
        <FileUp size={18} aria-hidden className="shrink-0 text-accent" />
        <span>
          <span className="font-medium">Bring a file, if you like.</span>{" "}
          <span className="text-muted">A lease, a spreadsheet, a recording: choose one, or drop it here.</span>
        </span>
      </button>
    </>
  );
}
