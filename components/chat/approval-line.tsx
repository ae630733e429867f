"use client";

import { Globe } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { LIMITS } from "@/lib/limits";
import type { Approval, WebRequest } from "@/lib/runs/approvals";

interface Props {
  approval: Approval<WebRequest>;
  /** There is an answer above, and the search would only add to it. */
  answered: boolean;
  onDecide(decision: "approve" | "always" | "decline", query?: string): Promise<boolean>;
}

export function ApprovalLine({ approval, answered, onDecide }: Props): ReactNode {
  const [query, setQuery] = useState(approval.query);
  const [busy, setBusy] = useState(false);
  const decide = async (decision: Parameters<Props["onDecide"]>[0]): Promise<void> => {
    setBusy(true);
    setBusy(await onDecide(decision, decision === "decline" ? undefined : query));
  };
  const blocked = busy || !query.trim();

  return (
    <Form
      aria-label="Web search approval"
      onFields={() => blocked || decide("approve")}
      className={answered ? "-mt-3 mb-6" : "mb-6 rounded-2xl border p-4"}
    >
      <label htmlFor="web-query" className="flex items-center gap-2 text-muted">
        <Globe size={14} aria-hidden className="shrink-0" />
        {approval.caution
          ? `This thread may always search, but ${approval.caution}.`
          : answered
            ? "Look on the web too?"
            : "This needs the web."}{" "}
        Only these words go to {approval.provider}.
        {approval.pages &&
          ` Its best ${approval.pages > 1 ? `${approval.pages} pages are` : "page is"} then fetched and read.`}
      </label>
      <div className="mt-2 flex flex-wrap gap-1.5">
        <Input
          id="web-query"
          value={query}
          maxLength={LIMITS.webQueryCharacters}
          onChange={({ target }) => setQuery(target.value)}
          className={answered ? "flex-1 basis-64" : "mb-1"}
        />
        <Button type="submit" look={answered ? "plain" : "primary"} disabled={blocked}>
          Search
        </Button>
        {!approval.caution && (
          <Button look="quiet" disabled={blocked} onClick={() => decide("always")}>
            Always in this thread
          </Button>
        )}
        <Button look="quiet" disabled={busy} onClick={() => decide("decline")}>
          Don’t search
        </Button>
      </div>
    </Form>
  );
}
