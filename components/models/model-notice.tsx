"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { cancelDownloadAction, retryModelsAction } from "@/app/actions/models";
import { Advice } from "@/components/ui/advice";
import { Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { ModelStatus } from "@/lib/models/status";
import { ModelOffer } from "./model-offer";
import { providerName } from "./provider-names";
import type { WatchedStatus } from "./use-model-status";

const LOCAL = {
  embed: "search model",
  rerank: "ranking model",
  entail: "checking model",
  transcribe: "speech model",
  chat: "built-in chat model",
};

/** `chat` is under a composer, whose picker names the model already. */
type Place = "welcome" | "chat" | "settings";

function WhoAnswers({ status, refresh, place }: { status: ModelStatus; refresh(): void; place: Place }): ReactNode {
  const { provider, model, error, listed, chosen, pinned, local } = status;
  const settings = {
    chat: (
      <Link href="/settings" prefetch={false} className="link">
        Settings
      </Link>
    ),
    welcome: "Settings, once you are in",
    settings: undefined,
  }[place];
  const builtin = local.find(({ task }) => task === "chat");
  const offer = !builtin && (
    <ModelOffer download={status.download} onChange={refresh} settings={settings} compact={place === "chat"} />
  );
  if (error)
    return (
      <>
        <p className="text-accent">
          <Advice>{error}</Advice>{" "}
          {settings && (
            <>
              You can {place === "chat" && "choose another model, or "}connect a provider in {settings}.
            </>
          )}
        </p>
        {place === "welcome" && provider === "ollama" && status.download && offer}
      </>
    );
  if (provider === "none" && chosen)
    return (
      <p>
        Quote mode is on: answers are quotes from your sources. For written answers,{" "}
        {pinned ? "unset MODEL_PROVIDER" : "choose a model"}.
      </p>
    );
  if (provider === "none") {
    const why = builtin?.state === "loading" ? "until the built-in model is ready," : "there is no chat model yet, so";
    return (
      <>
        <p>Quote mode: {why} answers are quotes from your sources.</p>
        {offer}
      </>
    );
  }
  if (provider === "builtin")
    return <p>{model}, a small model, answers on this machine. It can be wrong, so open the citations.</p>;
  if (place === "chat") return null;
  return listed ? (
    <p>
      {model} answers, through {providerName(provider)}.
    </p>
  ) : (
    <p>
      {model} is chosen. {providerName(provider)} gives no list of models, so only a message will show whether it
      answers.
    </p>
  );
}

function Local({
  local,
  centred,
  onRetry,
  onCancel,
}: {
  local: ModelStatus["local"][number];
  centred: boolean;
  onRetry(): void;
  onCancel(): void;
}): ReactNode {
  const { task, multilingual } = local;
  const name = `${LOCAL[task]}${multilingual ? " for other languages" : ""}`;
  if (local.state === "ready") return null;
  if (local.state === "failed")
    return (
      <p>
        {task === "chat" ? (
          <Advice>{`${local.model} is not available. ${local.error}`}</Advice>
        ) : (
          <span title={local.error}>
            The {name} could not be fetched
            {task === "embed" && (multilingual ? ", so the English one serves" : ", so search goes by words alone")}
            {task === "entail" && `, so only figures are checked${multilingual ? " in them" : ""}`}.
          </span>
        )}{" "}
        <button type="button" className="link" onClick={onRetry}>
          Retry
        </button>
      </p>
    );
  const { downloaded } = local;
  if (downloaded === undefined) return <p>Getting the {name} ready…</p>;
  return (
    <p className={`flex items-center gap-2 tabular-nums ${centred ? "justify-center" : "justify-between"}`}>
      Downloading the {name}: {Math.floor(downloaded * 100)}%
      <progress aria-label={`Download of the ${name}`} value={downloaded} className="w-20 min-w-8" />
      {task === "chat" && (
        <button type="button" className="link" onClick={onCancel}>
          Cancel
        </button>
      )}
    </p>
  );
}

/** Says which model will answer, how to get a better one, and how any download is going. */
export function ModelNotice({ status, refresh, place }: WatchedStatus & { place: Place }): ReactNode {
  const { run, error } = useAction();
  return (
    status && (
      <>
        <WhoAnswers status={status} refresh={refresh} place={place} />
        {status.local.map((local) => (
          <Local
            key={`${local.task} ${local.model}`}
            local={local}
            centred={place === "chat"}
            onRetry={() => run(retryModelsAction(), refresh)}
            onCancel={() => run(cancelDownloadAction(), refresh)}
          />
        ))}
        <Problem>{error}</Problem>
      </>
    )
  );
}
