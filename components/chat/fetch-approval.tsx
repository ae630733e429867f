"use client";

import { Globe } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";

interface Props {
  addresses: string[];
  onDecide(decision: "approve" | "decline"): Promise<boolean>;
}

export default function FetchApproval({ addresses, onDecide }: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  const decide = async (decision: "approve" | "decline"): Promise<void> => {
    setBusy(true);
    setBusy(await onDecide(decision));
  };
  return (
    <section aria-label="Fetch approval" className="mb-6 rounded-2xl border p-4">
      <p className="flex items-center gap-2 text-muted">
        <Globe size={14} aria-hidden className="shrink-0" />
        {addresses.length > 1
          ? "Fetch these addresses? A copy of each is kept with your documents."
          : "Fetch this address? A copy is kept with your documents."}
      </p>
      <ul dir="ltr" className="my-3 space-y-1 break-all">
        {addresses.map((address) => (
          <li key={address}>{address}</li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-1.5">
        <Button look="primary" disabled={busy} onClick={() => decide("approve")}>
          Fetch
        </Button>
        <Button look="quiet" disabled={busy} onClick={() => decide("decline")}>
          Don’t fetch
        </Button>
      </div>
    </section>
  );
}
