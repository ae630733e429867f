import { type ReactNode, useState } from "react";
import { retryDeliveryAction } from "@/app/actions/webhooks";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import { Waiting } from "@/components/ui/waiting";
import type { Delivery } from "@/lib/integrations/webhooks/deliveries";

const PAGE = 20;

function stateOf({ status, attempts }: Delivery): string | false {
  return status === "failed" ? "Failed" : status === "pending" && (attempts ? "Will be tried again" : "Waiting");
}

export function Deliveries({ webhookId, writable }: { webhookId: string; writable: boolean }): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const [{ deliveries, nextOffset }, refresh, failed] = useResource<{
    deliveries?: Delivery[];
    nextOffset?: number | null;
  }>(`/api/v1/webhooks/${webhookId}/deliveries?limit=${limit}`, {}, () => 3_000);
  const { run, error } = useAction();
  if (!deliveries) return <Waiting failed={failed} />;
  return (
    <>
      {!deliveries.length && (
        <p className="py-2 text-muted">
          Nothing has arrived. A delivery with a wrong signature is refused, and is not listed.
        </p>
      )}
      <ul aria-label="Deliveries" className="divide-y">
        {deliveries.map((delivery) => {
          const { id, type, status, title, url, receivedAt } = delivery;
          return (
            <li key={id} className="flex items-center gap-3 py-2">
              <div className="min-w-0 flex-1 wrap-anywhere">
                <p dir="auto">
                  {url ? (
                    <a href={url} target="_blank" rel="noreferrer" className="link">
                      {title}
                    </a>
                  ) : (
                    (title ?? type)
                  )}
                </p>
                <p className="text-xs text-muted">
                  {[
                    new Date(receivedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
                    stateOf(delivery),
                    delivery.error,
                  ]
                    .filter(Boolean)
                    .join(" · ")}
                </p>
              </div>
              {status === "failed" && writable && (
                <Button onClick={() => run(retryDeliveryAction(webhookId, id), refresh)}>Retry</Button>
              )}
            </li>
          );
        })}
      </ul>
      {nextOffset && <Button onClick={() => setLimit(limit + PAGE)}>Show older</Button>}
      <Problem>{error}</Problem>
    </>
  );
}
