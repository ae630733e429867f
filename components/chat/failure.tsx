import Link from "next/link";
import type { ReactNode } from "react";
import { ModelPicker } from "@/components/models/model-picker";
import { Advice } from "@/components/ui/advice";
import { Button } from "@/components/ui/button";
import type { MessageView } from "@/lib/runs/views";
import { useMessageActions } from "./message-actions";

/** Why an answer is missing or unfinished, and the ways on. */
export function Failure({
  message: { id, status, error, errorCode },
  last,
}: {
  message: MessageView;
  last: boolean;
}): ReactNode {
  const { retry } = useMessageActions();
  const modelGone = errorCode === "model_unavailable";
  return (
    <div className="mt-3 flex flex-wrap items-center justify-end gap-2 rounded-xl bg-tint px-4 py-3 first:mt-0">
      <p role={last ? "alert" : undefined} className="me-auto min-w-0 flex-1 basis-64 wrap-break-word">
        {status === "interrupted" && <strong className="font-semibold">Interrupted. </strong>}
        <Advice>{error ?? ""}</Advice>{" "}
        {errorCode === "provider_failed" && (
          <Link href="/settings" prefetch={false} className="link whitespace-nowrap">
            Open Settings
          </Link>
        )}
      </p>
      {modelGone && (
        <ModelPicker onChoose={(model) => retry(id, model)}>
          <Button look={last ? "primary" : "plain"}>Choose a model</Button>
        </ModelPicker>
      )}
      <Button onClick={() => retry(id)}>Retry</Button>
    </div>
  );
}
