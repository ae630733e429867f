"use client";

import type { ReactNode } from "react";
import { downloadModelAction } from "@/app/actions/models";
import { setDefaultModelAction } from "@/app/actions/settings";
import { ModelNotice } from "@/components/models/model-notice";
import { downloadLabel } from "@/components/models/model-offer";
import { CurrentModel } from "@/components/models/model-picker";
import { useModelStatus } from "@/components/models/use-model-status";
import { Problem } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import { TEST_QUERY, TEST_SYMBOL } from "@/lib/connections";
import type { Connections } from "@/lib/lifecycle/connections";
import { AddServer } from "./add-server";
import { ConnectionRow } from "./connection-row";
import { ModelProfileForm } from "./model-profile";

function kindOf(name: string): "models" | "search" | "stocks" {
  return name === "tavily" || name === "searxng" ? "search" : name === "stocks" ? name : "models";
}

export function Providers({ initial }: { initial: Connections }): ReactNode {
  const [{ connections, defaultModel, modelLockedBy, onlyProvider }, reread] = useResource(
    "/api/v1/connections",
    initial,
    () => undefined,
  );
  const watched = useModelStatus(null);
  const download = watched.status?.download;
  const { run, error } = useAction();
  const refresh = (): Promise<unknown> => Promise.all([reread(), watched.refresh()]);
  const rows = (kind: "models" | "search" | "stocks"): ReactNode => (
    <ul className="divide-y rounded-xl border">
      {connections
        .filter(({ name }) => kindOf(name) === kind)
        .map((connection) => (
          <ConnectionRow key={connection.name} connection={connection} onChange={refresh} />
        ))}
      {kind === "models" && <AddServer taken={connections.map(({ name }) => name)} onChange={refresh} />}
    </ul>
  );
  const searchIsSetUp = connections.some(
    ({ name, state }) => kindOf(name) === "search" && (state === "stored" || state === "environment"),
  );
  return (
    <>
      <Section
        id="models"
        title="Models"
        lead="A key is tried before it is kept. It is stored encrypted, and never shown again."
      >
        <div className="flex items-center justify-between gap-4">
          <h3 className="shrink-0 font-medium">Default model</h3>
          {modelLockedBy ? (
            <p className="text-muted">Set by {modelLockedBy}</p>
          ) : (
            <CurrentModel
              look="plain"
              status={watched.status}
              choice={defaultModel}
              unchosen="The first that is connected"
              onChoose={(choice) => run(setDefaultModelAction(choice), refresh)}
            />
          )}
        </div>
        <div className="mt-1 mb-4 min-h-5 text-muted">
          <ModelNotice {...watched} place="settings" />
          {onlyProvider && (
            <p>MODEL_PROVIDER={onlyProvider} is set in the environment, and rules out every other provider.</p>
          )}
          {download &&
            watched.status?.provider !== "none" &&
            !watched.status?.local.some(({ task }) => task === "chat") && (
              <p>
                To work with no server at all,{" "}
                <button type="button" className="link" onClick={() => run(downloadModelAction(), refresh)}>
                  {downloadLabel(download)}
                </button>
                .
              </p>
            )}
          <Problem>{error}</Problem>
        </div>
        <ModelProfileForm key={`${watched.status?.provider} ${watched.status?.model}`} />
        {rows("models")}
      </Section>
      <Section
        id="search"
        title="Web search"
        lead={`${searchIsSetUp ? "One provider is used at a time." : "With neither connected, searches go to Tavily’s shared keyless allowance."} Connecting tries one search, for the word “${TEST_QUERY}”.`}
      >
        {rows("search")}
      </Section>
      <Section id="stocks" title="Stock prices" lead={`Connecting asks for one price, that of ${TEST_SYMBOL}.`}>
        {rows("stocks")}
      </Section>
    </>
  );
}
