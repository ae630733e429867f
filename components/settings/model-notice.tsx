"use client";

import type { ReactNode } from "react";
import { retryModelsAction } from "@/app/actions/models";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { ModelStatus } from "@/lib/models/status";

const PROVIDERS = { groq: "Groq", openai: "your model server", azure: "Azure OpenAI", ollama: "Ollama" };
const LOCAL = { embed: "search model", rerank: "ranking model", chat: "built-in chat model" };
const BETTER = "For better answers, start Ollama or set GROQ_API_KEY.";

function whoAnswers({ provider, model, error }: ModelStatus): string {
  if (error) return error;
  if (provider === "none") return `Quote mode: answers are quotes from your sources. ${BETTER}`;
  return provider === "builtin"
    ? `A small built-in model answers, and can be wrong. ${BETTER}`
    : `${model} answers, through ${PROVIDERS[provider]}.`;
}

/** Says which model will answer, and how any download is going. */
export function ModelNotice(): ReactNode {
  const [status, refresh] = useResource<ModelStatus | undefined>("/api/v1/models", undefined, (current) =>
    !current || current.local.some(({ state }) => state === "loading") ? 1_000 : 30_000,
  );
  const { run } = useAction();
  return (
    <div className="min-h-5 text-xs leading-5 text-muted">
      {status && <span className={status.error ? "text-accent" : ""}>{whoAnswers(status)}</span>}
      {status?.local.map((local) => (
        <span key={local.task}>
          {local.state === "loading" &&
            (local.downloaded === undefined
              ? ` Getting the ${LOCAL[local.task]} ready…`
              : ` Downloading the ${LOCAL[local.task]}: ${Math.floor(local.downloaded * 100)}%.`)}
          {local.state === "failed" && (
            <>
              {" "}
              <span title={local.error}>
                The {LOCAL[local.task]} could not be fetched
                {local.task === "embed" && ", so search goes by words alone"}.
              </span>{" "}
              <button
                type="button"
                className="text-accent underline underline-offset-2"
                onClick={() => run(retryModelsAction(), refresh)}
              >
                Retry
              </button>
            </>
          )}
        </span>
      ))}
    </div>
  );
}
