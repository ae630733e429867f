"use client";

import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/context";
import { Composer } from "./composer";
import { MemorySwitch } from "./memory-switch";
import { useStartThread } from "./use-start-thread";

export function NewThread(): ReactNode {
  const { profile } = useShell();
  const [memoryPaused, setMemoryPaused] = useState(false);
  const start = useStartThread(memoryPaused);
  return (
    <div className="mx-auto flex h-full max-w-2xl flex-col justify-center px-5 pb-20">
      <div className="fixed end-3 top-0 flex h-12 items-center">
        <MemorySwitch paused={memoryPaused} onChange={setMemoryPaused} />
      </div>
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
