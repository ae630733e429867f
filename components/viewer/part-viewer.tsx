import { type ComponentType, type ReactNode, useEffect, useRef, useState } from "react";
import { Problem } from "@/components/ui/field";
import { onDemand } from "@/components/ui/on-demand";
import type { Document, StoredPart } from "@/lib/documents/documents";
import type { View } from "@/lib/documents/formats";
import type { Highlight } from "@/lib/documents/highlights";
import { PART_NOUNS } from "@/lib/documents/views";
import { FindBar, FindButton } from "./find-bar";
import { MailView } from "./mail-view";
import { Pager } from "./pager";
import { PictureView } from "./picture-view";
import { TextView } from "./text-view";
import { useFind } from "./use-find";
import { useJson } from "./use-json";
import type { ViewProps } from "./view";

type PartView = Exclude<View, "pages" | "recording">;

const VIEWS: Record<PartView, ComponentType<ViewProps>> = {
  text: TextView,

  slides: onDemand(() => import("./slide-view")),

  grid: onDemand(() => import("./grid-view")),

  mail: MailView,

  picture: PictureView,
};
const NOTHING: ViewProps["cited"] = { ranges: [], boxes: [] };

interface Props {
  document: Document;
  view: PartView;
  passageId?: string;
  page: number;
  highlight?: Highlight;
}

/** Shows a document part by part, from what was read of it. */
export function PartViewer({ document, view, passageId, page: citedPage, highlight }: Props): ReactNode {
  // Paging lasts until another passage is opened.
  const [paged, setPaged] = useState({ passageId, page: citedPage });
  const page = paged.passageId === passageId ? paged.page : citedPage;
  const { value: part, failed } = useJson<StoredPart>(`/api/v1/documents/${document.id}/pages/${page}`);
  const find = useFind(document.id, passageId, page, (to) => setPaged({ passageId, page: to }));
  const marked = find.match ?? highlight;
  const cited = marked?.page === page ? marked : NOTHING;
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    if (part && cited.ranges.length)
      frame.current?.querySelector("[data-cited]")?.scrollIntoView({ block: "center", inline: "nearest" });
  }, [part, cited]);

  const Shown = VIEWS[view];
  return (
    <>
      <Pager
        documentId={document.id}
        noun={PART_NOUNS[view]}
        page={page}
        pages={document.pages ?? 0}
        citedPage={citedPage}
        onGo={(to) => setPaged({ passageId, page: to })}
      >
        <FindButton find={find} />
      </Pager>
      <FindBar find={find} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <section ref={frame} aria-label="Document" tabIndex={0} className="min-h-0 flex-1 overflow-auto bg-paper">
        {part ? (
          <Shown document={document} page={page} part={part} cited={cited} />
        ) : (
          <div className="p-6">
            {failed ? (
              <Problem>This {PART_NOUNS[view]} could not be shown. It may not have been read yet.</Problem>
            ) : (
              <p role="status" className="text-muted">
                Opening…
              </p>
            )}
          </div>
        )}
      </section>
    </>
  );
}
