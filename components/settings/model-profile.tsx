"use client";

import { type ReactNode, type SubmitEvent, useState } from "react";
import { setModelVisionAction, setModelWindowAction } from "@/app/actions/settings";
import { CurrentModel } from "@/components/models/model-picker";
import { useModelStatus } from "@/components/models/use-model-status";
import { Button } from "@/components/ui/button";
import { Input, Problem } from "@/components/ui/field";
import { Switch } from "@/components/ui/switch";
import { useAction } from "@/components/ui/use-action";
import type { ModelChoice } from "@/lib/models/chat-model";
import type { ProfileView } from "@/lib/models/status";

const SOURCES: Record<ProfileView["windowFrom"], string> = {
  settings: "You chose this window.",
  server: "Its server reports this window.",
  default: "This window is Footnote’s default for it.",
  refusal: "The window shrank to this when the server refused a longer prompt.",
};

function describe({ windowFrom, outputTokens, tools, speed }: ProfileView): string {
  return [
    SOURCES[windowFrom],
    `A reply can take ${outputTokens.toLocaleString("en")} tokens of it.`,
    !tools && "It calls no tools.",
    speed &&
      `It has been reading ${speed.read.toLocaleString("en")} tokens a second, and writing ${speed.write.toLocaleString("en")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Shows what is known of any model, the default at first, and lets its window be changed. */
export function ModelProfileForm(): ReactNode {
  const [choice, setChoice] = useState<ModelChoice | null>(null);
  const { status, refresh } = useModelStatus(choice);
  const { run, busy, error } = useAction();
  const { provider, model, profile } = status ?? {};
  const current = provider && model && (!choice || choice.id === model) ? { provider, id: model } : undefined;
  const save = (window: number | null): void => void (current && run(setModelWindowAction(current, window), refresh));
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    save(Number(new FormData(event.currentTarget).get("window")));
  };
  if (!profile && !choice) return null;
  return (
    <div className="mb-5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h3 className="font-medium">Window of</h3>
        <CurrentModel
          look="quiet"
          action="Window of"
          status={status}
          choice={choice}
          unchosen="The default model"
          onChoose={setChoice}
        />
        {profile && current && (
          <form
            key={`${provider} ${model} ${profile.window}`}
            onSubmit={submit}
            className="ms-auto flex items-center gap-1.5"
          >
            <Input
              name="window"
              type="number"
              aria-label="Window, in tokens"
              required
              min={1_024}
              max={10_000_000}
              defaultValue={profile.window}
              className="w-28! tabular-nums"
            />
            <span className="me-1 text-muted">tokens</span>
            <Button type="submit" disabled={busy}>
              Set
            </Button>
            {(profile.windowFrom === "settings" || profile.windowFrom === "refusal") && (
              <Button look="quiet" disabled={busy} onClick={() => save(null)}>
                Reset
              </Button>
            )}
          </form>
        )}
      </div>
      {profile && current && <p className="mt-1 text-muted">{describe(profile)}</p>}
      {profile && current && provider !== "builtin" && (
        <div className="mt-2 flex items-center justify-between gap-3">
          <span id="model-vision">Send it pictures, and pages with figures, when a question is about them</span>
          <Switch
            on={profile.vision}
            aria-labelledby="model-vision"
            disabled={busy}
            onClick={() => run(setModelVisionAction(current, !profile.vision), refresh)}
          />
        </div>
      )}
      <Problem>{error ?? (choice && status?.error)}</Problem>
    </div>
  );
}
