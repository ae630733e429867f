"use client";

import type { ReactNode } from "react";
import { useShell } from "@/components/shell/context";
import { Composer } from "./composer";
import { useStartThread } from "./use-start-thread";

export function NewThread(): ReactNode {
  const { profile } = useShell();
  const start = useStartThread();
  return (
    <div className="mx-auto flex h-full max-w-2xl flex-col justify-center px-5 pb-20">
      <h1 className="font-serif text-4xl wrap-break-word">
        Hello, <bdi>{profile.name}</bdi>.
      </h1>
      <p className="mt-3 mb-8 font-serif text-lg text-muted">Drop in a PDF and ask about it, or just start typing.</p>
      <Composer
        draftKey=""
        attachedIds={[]}
        error={start.error}
        onSend={start.withMessage}
        onFiles={start.withFiles}
        onDocument={start.withDocument}
      />
    </div>
  );
}
