import { type ReactNode, useRef } from "react";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { readJson } from "@/components/ui/read-json";
import { useAction } from "@/components/ui/use-action";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import { FileInput } from "./file-input";

/** Uploads straight into a shared space, one file after another, until one is refused. */
export function SpaceUpload({ url, onUploaded }: { url: string; onUploaded(): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const { run, busy, error } = useAction();
  useLeaveWarning(busy);
  const upload = async (files: File[]): Promise<void> => {
    for (const file of files) {
      const body = new FormData();
      body.set("file", file);
      if (!(await run(readJson(url, { method: "POST", body }), onUploaded))) return;
    }
  };
  return (
    <>
      <FileInput ref={input} onFiles={upload} />
      <Button disabled={busy} onClick={() => input.current?.click()}>
        {busy ? "Uploading…" : "Upload to this space"}
      </Button>
      <Problem>{error}</Problem>
    </>
  );
}
