"use client";

import { type ReactNode, useEffect, useEffectEvent, useState } from "react";

/** Browsers call every pasted picture "image.png". */
function named(file: File): File {
  const time = new Date().toLocaleString("sv").replaceAll(":", ".");
  return /^image\.\w+$/.test(file.name) ? new File([file], file.name.replace("image", `Screenshot ${time}`)) : file;
}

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
    on("paste", (event) => {
      const files = [...(event.clipboardData?.files ?? [])];
      const text = event.clipboardData?.getData("text/plain").trim();
      const isText = text && !files.some(({ name }) => text.includes(name));
      take(event, files.filter(({ type }) => !(isText && type.startsWith("image/"))).map(named));
    });
    return () => listening.abort();
  }, []);

  return (
    over && (
      <div className="pointer-events-none fixed inset-3 z-40 grid place-items-center rounded-2xl border-2 border-dashed border-accent bg-paper/90 font-serif text-2xl">
        Drop files here
      </div>
    )
  );
}
