"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { retryModelsAction } from "@/app/actions/models";
import { Advice } from "@/components/ui/advice";
import { useAction } from "@/components/ui/use-action";
import type { ModelStatus } from "@/lib/models/status";
import { PROVIDER_NAMES } from "./provider-names";
import type { WatchedStatus } from "./use-model-status";

const LOCAL = { embed: "search model", rerank: "ranking model", chat: "built-in chat model" };

/** `chat` is under a composer, whose picker names the model already. */
type Place = "welcome" | "chat" | "settings";

function WhoAnswers({
  status: { provider, model, error, chosen, pinned, local },
  place,
}: {
  status: ModelStatus;
  place: Place;
}): ReactNode {
  const settings = {
    chat: (
      <Link href="/settings" prefetch={false} className="link">
        Settings
      </Link>
    ),
    welcome: "Settings, once you are in",
    settings: undefined,
  }[place];
  if (error)
    return (
      <p className="text-accent">
        <Advice>{error}</Advice>{" "}
        {settings && (
          <>
            You can {place === "chat" && "choose another model, or "}connect a provider in {settings}.
          </>
        )}
      </p>
    );
  const better = <>For better answers, start Ollama, or add a key {settings ? <>in {settings}</> : "below"}.</>;
  if (provider === "none" && chosen)
    return (
      <p>
        Quote mode is on: answers are quotes from your sources. For written answers,{" "}
        {pinned ? "unset MODEL_PROVIDER" : "choose a model"}.
      </p>
    );
  if (provider === "none")
    return (
      <p>
        Quote mode:{" "}
        {local.some(({ task, state }) => task === "chat" && state === "loading")
          ? "until the built-in model is ready,"
          : "no chat model was found, so"}{" "}
        answers are quotes from your sources. {better}
      </p>
    );
  if (provider === "builtin") return <p>A small built-in model answers, and can be wrong. {better}</p>;
  return place === "chat" ? null : (
    <p>
      {model} answers, through {PROVIDER_NAMES[provider]}.
    </p>
  );
}

function Local({
  local,
  centred,
  onRetry,
}: {
  local: ModelStatus["local"][number];
  centred: boolean;
  onRetry(): void;
}): ReactNode {
  const { task } = local;
  if (local.state === "ready") return null;
  if (local.state === "failed")
    return (
      <p>
        <span title={local.error}>
          The {LOCAL[task]} could not be fetched{task === "embed" && ", so search goes by words alone"}.
        </span>{" "}
        <button type="button" className="link" onClick={onRetry}>
          Retry
        </button>
      </p>
    );
  const { downloaded } = local;
  if (downloaded === undefined) return <p>Getting the {LOCAL[task]} ready…</p>;
  return (
    <p className={`flex items-center gap-2 tabular-nums ${centred ? "justify-center" : "justify-between"}`}>
      Downloading the {LOCAL[task]}: {Math.floor(downloaded * 100)}%
      <progress aria-label={`Download of the ${LOCAL[task]}`} value={downloaded} className="w-20 min-w-8" />
    </p>
  );
}

/** Says which model will answer, how to get a better one, and how any download is going. */
export function ModelNotice({ status, refresh, place }: WatchedStatus & { place: Place }): ReactNode {
  const { run } = useAction();
  return (
    status && (
      <>
        <WhoAnswers status={status} place={place} />
        {status.local.map((local) => (
          <Local
            key={local.task}
            local={local}
            centred={place === "chat"}
            onRetry={() => run(retryModelsAction(), refresh)}
          />
        ))}
      </>
    )
  );
}
