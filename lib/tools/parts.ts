/** The pieces in which a tool's result is shown. The page draws each as text or as a file, never as markup. */
export type Part =
  /** One value that answers the call, with what it is and a few facts beside it. */
  | { type: "figure"; label: string; value: string; notes: string[] }
  | { type: "text"; text: string; name?: string }
  | { type: "data"; json: string }
  | { type: "link"; uri: string; name: string; description?: string }
  | { type: "file"; id: string; name: string; mime: string; bytes: number };

/** A file that has yet to be stored with its thread. */
export interface NewFile {
  type: "new-file";
  name: string;
  mime: string;
  content: Buffer;
}

/** What a page can play or draw without running anything. Any other file is only offered for download. */
const MEDIA = /^(?:(image)\/(?:png|jpeg|gif|webp|avif|bmp|svg\+xml)|(audio)\/[\w.-]+|(video)\/(?:mp4|webm|ogg))$/;

export function mediaKind(mime: string): "image" | "audio" | "video" | undefined {
  return MEDIA.exec(mime)?.slice(1).find(Boolean) as ReturnType<typeof mediaKind>;
}
