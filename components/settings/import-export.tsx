"use client";

import { Download, Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef } from "react";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { LIMITS, sizeOf } from "@/lib/limits";
import { ImportStatus } from "./import-status";
import { useImport } from "./use-import";

export function ImportExport(): ReactNode {
  const router = useRouter();
  const { list } = useShell();
  const picker = useRef<HTMLInputElement>(null);
  const { state, start, cancel } = useImport(() => {
    void list.refresh();
    router.refresh(); // an archive also brings settings
  });
  const busy = state !== undefined && ("uploaded" in state || "progress" in state);

  return (
    <section aria-labelledby="import-export" className="mt-12 border-t pt-8">
      <h2 id="import-export" className="font-serif text-xl">
        Import and export
      </h2>
      <p className="mt-2 text-muted">
        Bring your history from ChatGPT, Claude or another Footnote: choose the ZIP that it gave you, of up to{" "}
        {sizeOf(LIMITS.importBytes)}. Importing a file again adds only what is new. An export holds this profile’s
        threads, memories, documents and settings.
      </p>
      <div className="mt-4 flex flex-wrap gap-2">
        <Button disabled={busy} onClick={() => picker.current?.click()}>
          <Upload size={14} aria-hidden />
          Import a file
        </Button>
        <a
          href="/api/v1/export"
          download
          className="inline-flex h-8 items-center gap-1.5 rounded-lg border bg-card px-3 font-medium transition-colors hover:bg-shelf"
        >
          <Download size={14} aria-hidden />
          Export this profile
        </a>
      </div>
      <input
        ref={picker}
        type="file"
        accept=".zip,.json"
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) start(file);
          target.value = ""; // so that the same file can be chosen again
        }}
      />
      {state && <ImportStatus state={state} onCancel={cancel} />}
    </section>
  );
}
