"use client";

import type { ReactNode } from "react";
import { useResource } from "@/components/ui/use-resource";
import type { IndexProgress } from "@/lib/memory/recall/indexing";

const unfinished = ({ model, indexed, total }: IndexProgress): boolean => model !== null && indexed < total;

/** Shown after an import or a change of embedder, until every memory and message has its vector. */
export function IndexNotice(): ReactNode {
  const [progress] = useResource<IndexProgress>(
    "/api/v1/recall/progress",
    { model: null, total: 0, indexed: 0 },
    (latest) => (unfinished(latest) ? 2_000 : 15_000),
  );
  const { model, indexed, total } = progress;
  if (!unfinished(progress)) return null;
  return (
    <div className="mb-5 text-muted">
      <progress aria-label="Indexing" value={indexed} max={total} className="w-full" />
      <p className="text-xs">
        Indexing with {model?.replace(/^builtin:/, "")}: {indexed.toLocaleString("en")} of {total.toLocaleString("en")}.
        Until then, the rest are found by their words.
      </p>
    </div>
  );
}
