import type { Document, StoredPart } from "@/lib/documents/documents";
import type { Highlight } from "@/lib/documents/highlights";

/** What a view is given to show one part of a document. The first element with `data-cited` is scrolled to. */
export interface ViewProps {
  document: Document;
  page: number;
  part: StoredPart;
  /** Empty on any part but the cited one. */
  cited: Omit<Highlight, "page">;
}
