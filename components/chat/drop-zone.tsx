"use client";

import { type ReactNode, useEffect, useEffectEvent, useState } from "react";

/** Takes files that are dropped or pasted anywhere in the window. */
export function DropZone({ onFiles }: { onFiles(files: File[]): void }): ReactNode {
  const [over, setOver] = useState(false);
  const take = useEffectEvent((event: Event, files: File[]) => {
    if (!files.length) return;
    event.preventDefault();
    onFiles(files);
  });

  useEffect(() => {
    const listening = new AbortController();
    const on = <Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void): void =>
      addEventListener(name, listener, listening);
    on("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    });
    on("dragleave", ({ relatedTarget }) => relatedTarget ?? setOver(false));
    on("drop", (event) => {
      setOver(false);
      take(event, [...(event.dataTransfer?.files ?? [])]);
    });
    // Copied text often comes with a picture of itself, which is not meant as an attachment.
    on("paste", (event) =>
      take(
        event,
        [...(event.clipboardData?.files ?? [])].filter(({ type }) => type === "application/pdf"),
      ),
    );
    return () => listening.abort();
  }, []);

  return (
    over && (
      <div className="pointer-events-none fixed inset-3 z-40 grid place-items-center rounded-2xl border-2 border-dashed border-accent bg-paper/90 font-serif text-2xl">
        Drop PDFs here
      </div>
    )
  );
}
