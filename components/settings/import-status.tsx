import type { ReactNode } from "react";
import { percent } from "@/components/documents/document-state";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import type { Counts, ImportReport } from "@/lib/lifecycle/import/report";
import { count } from "@/lib/text";
import type { ImportState } from "./use-import";

function listed({ threads, messages, memories, documents }: Counts): string {
  return new Intl.ListFormat("en-GB").format(
    [
      threads && count(threads, "thread"),
      messages && count(messages, "message"),
      memories && `${memories.toLocaleString("en")} ${memories === 1 ? "memory" : "memories"}`,
      documents && count(documents, "document"),
    ].filter((part) => typeof part === "string"),
  );
}

function Progress({ label, fraction, children }: { label: string; fraction: number; children?: ReactNode }): ReactNode {
  return (
    <>
      <div className="flex min-h-8 items-center justify-between gap-3">
        <span className="tabular-nums">
          {label} {percent(fraction)}
        </span>
        {children}
      </div>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={Math.floor(fraction * 100)}
        className="mt-1 h-1 rounded-full bg-line"
      >
        <div className="h-full rounded-full bg-accent transition-[width]" style={{ width: percent(fraction) }} />
      </div>
    </>
  );
}

function Report({ report }: { report: ImportReport }): ReactNode {
  const { messages, alreadyHere, notes, skipped } = report;
  const added = listed(report);
  return (
    <>
      <p role="status" className="mt-1">
        {added ? `Added ${added}.` : "Nothing new to add."}
        {alreadyHere > 0 && ` ${count(alreadyHere, "message")} ${alreadyHere === 1 ? "was" : "were"} here already.`}
        {messages > 0 && " Indexing goes on in the background."}
      </p>
      {notes.map((note) => (
        <p key={note} className="mt-2 text-accent">
          {note}
        </p>
      ))}
      {skipped.length > 0 && (
        <table className="mt-3 w-full text-muted">
          <caption className="pb-1 text-start font-medium text-ink">Left out</caption>
          <tbody>
            {skipped.map(({ reason, what, count }) => (
              <tr key={reason} className="border-t">
                <th scope="row" className="py-1 text-start font-normal first-letter:uppercase">
                  {what}
                </th>
                <td className="py-1 text-end tabular-nums">{count.toLocaleString("en")}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

export function ImportStatus({ state, onCancel }: { state: ImportState; onCancel(): void }): ReactNode {
  return (
    <div className="mt-4 rounded-lg border bg-card px-4 py-3">
      <p dir="auto" className="truncate font-medium">
        {state.name}
      </p>
      {"uploaded" in state && (
        <Progress label="Uploading" fraction={state.uploaded}>
          <Button look="quiet" onClick={onCancel}>
            Cancel
          </Button>
        </Progress>
      )}
      {"progress" in state && (
        <Progress
          label={state.progress.stage === "checking" ? "Checking" : "Importing"}
          fraction={state.progress.fraction}
        >
          <span className="text-end text-muted tabular-nums">{listed(state.progress)}</span>
        </Progress>
      )}
      {"report" in state && <Report report={state.report} />}
      {"error" in state && <Problem>{state.error}</Problem>}
    </div>
  );
}
