import type { ReactNode, Ref } from "react";

/** The browser's file picker, which a button opens by clicking this. */
export function FileInput({ ref, onFiles }: { ref: Ref<HTMLInputElement>; onFiles(files: File[]): void }): ReactNode {
  return (
    <input
      ref={ref}
      type="file"
      multiple
      hidden
      onChange={({ target }) => {
        if (target.files?.length) onFiles([...target.files]);
        target.value = ""; // so that the same file can be chosen again
      }}
    />
  );
}
