"use client";

import { type ReactNode, useState } from "react";
import { providerName } from "@/components/models/provider-names";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { useResource } from "@/components/ui/use-resource";
import { Waiting } from "@/components/ui/waiting";
import type { DailyUsage } from "@/lib/models/usage";

const FIRST_ROWS = 8;
const FIGURES = ["calls", "inputTokens", "outputTokens"] as const;
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

function Table({ usage }: { usage: DailyUsage[] }): ReactNode {
  const [all, setAll] = useState(false);
  return (
    <>
      <table className="w-full tabular-nums [&_tr>*]:py-2 [&_tr>*]:text-start [&_tr>*]:align-baseline [&_tr>*+*]:ps-3 [&_tr>:nth-last-child(-n+3)]:text-end">
        <thead className="border-b text-muted *:*:font-normal">
          <tr>
            <th>Day</th>
            <th>Model</th>
            <th>Calls</th>
            <th>In</th>
            <th>Out</th>
          </tr>
        </thead>
        <tbody className="divide-y">
          {usage.slice(0, all ? undefined : FIRST_ROWS).map((row) => (
            <tr key={`${row.day} ${row.provider} ${row.model}`}>
              <td className="whitespace-nowrap">{DAY.format(new Date(row.day))}</td>
              <td className="wrap-anywhere">
                {row.model} <span className="text-xs text-muted max-sm:block">{providerName(row.provider)}</span>
              </td>
              {FIGURES.map((figure) => (
                <td key={figure}>{row[figure].toLocaleString()}</td>
              ))}
            </tr>
          ))}
        </tbody>
        <tfoot className="border-t font-medium">
          <tr>
            <th colSpan={2} scope="row" className="font-medium">
              All 30 days
            </th>
            {FIGURES.map((figure) => (
              <td key={figure}>{usage.reduce((total, row) => total + row[figure], 0).toLocaleString()}</td>
            ))}
          </tr>
        </tfoot>
      </table>
      {!all && usage.length > FIRST_ROWS && (
        <Button className="mt-2" onClick={() => setAll(true)}>
          Show every day
        </Button>
      )}
    </>
  );
}

export function Usage(): ReactNode {
  const url = `/api/v1/usage?days=30&offset=${-new Date().getTimezoneOffset()}`;
  const [reply, , failed] = useResource<{ usage: DailyUsage[] } | undefined>(url, undefined, () => undefined);
  return (
    <Section
      id="usage"
      title="Tokens used"
      lead="By this profile, as the providers counted them, with titles, routing and memory. They report none for an answer that was stopped."
    >
      {!reply ? (
        <Waiting failed={failed} />
      ) : reply.usage.length ? (
        <Table usage={reply.usage} />
      ) : (
        <p>None in the last 30 days.</p>
      )}
    </Section>
  );
}
