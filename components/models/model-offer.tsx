"use client";

import type { ReactNode } from "react";
import { downloadModelAction } from "@/app/actions/models";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { OLLAMA_SUGGESTION } from "@/lib/connections";
import type { DownloadOffer } from "@/lib/models/builtin/download";
import { gigabytes } from "@/lib/text";

interface Props {
  download: DownloadOffer | undefined;
  onChange(): void;
  /** The way to Settings, unless this is there. */
  settings?: ReactNode;
  /** One line, for under a composer. */
  compact: boolean;
}

export const downloadLabel = ({ bytes }: DownloadOffer): string =>
  `download the built-in model${bytes ? ` (${gigabytes(bytes)})` : ""}`;

function Way({ title, children, action }: { title: string; children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <li className="flex flex-wrap items-center justify-end gap-x-3 gap-y-2 px-4 py-2.5">
      <p className="min-w-0 flex-1 basis-44">
        <strong className="block font-medium text-ink">{title}</strong>
        {children}
      </p>
      {action}
    </li>
  );
}

/** The three ways to written answers. */
export function ModelOffer({ download, onChange, settings, compact }: Props): ReactNode {
  const { run, busy, error } = useAction();
  const start = (): void => void run(downloadModelAction(), onChange);
  const size = download?.bytes ? gigabytes(download.bytes) : undefined;
  const where = settings ? <>in {settings}</> : "below";
  if (compact)
    return (
      <>
        <p>
          For written answers,{" "}
          {download && (
            <>
              <button type="button" className="link" disabled={busy} onClick={start}>
                {downloadLabel(download)}
              </button>
              ,{" "}
            </>
          )}
          start Ollama, or add a key {where}.
        </p>
        <Problem>{error}</Problem>
      </>
    );
  return (
    <>
      <ul aria-label="Ways to written answers" className="mt-2 divide-y rounded-xl border">
        {download && (
          <Way
            title="The built-in model"
            action={
              <Button className="text-ink" disabled={busy} onClick={start}>
                Download {size}
              </Button>
            }
          >
            {download.model} writes answers on this machine, with no account.
          </Way>
        )}
        <Way title="Ollama">
          Start it, and run <code className="text-[0.92em]">{OLLAMA_SUGGESTION}</code>. It is found by itself.
        </Way>
        <Way title="A key">
          For the best answers, add one for Groq, OpenAI, Anthropic, Gemini or OpenRouter {where}.
        </Way>
      </ul>
      <Problem>{error}</Problem>
    </>
  );
}
