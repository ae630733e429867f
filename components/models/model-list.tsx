"use client";

import { Command } from "cmdk";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Advice } from "@/components/ui/advice";
import { useResource } from "@/components/ui/use-resource";
import type { Offer } from "@/lib/models/catalogue";
import type { Choosing } from "./model-picker";
import { nameOf, providerName } from "./provider-names";

function Option({
  value,
  label,
  chosen,
  onSelect,
}: {
  value: string;
  label: string;
  chosen: boolean;
  onSelect(): void;
}): ReactNode {
  return (
    <Command.Item value={value} keywords={[label]} onSelect={onSelect}>
      <span className="min-w-0 flex-1 wrap-anywhere">{label}</span>
      {chosen && <Check size={15} role="img" aria-label="chosen" className="shrink-0 text-accent" />}
    </Command.Item>
  );
}

const hasWords = (value: string, search: string, keywords: string[] = []): number =>
  Number(
    search
      .toLowerCase()
      .split(/\s+/)
      .every((word) => `${value} ${keywords}`.toLowerCase().includes(word)),
  );

/** What the providers offer at this moment. */
export default function ModelList({ choice, unchosen, onChoose }: Choosing & { unchosen: string }): ReactNode {
  const [reply, , failed] = useResource<{ offers: Offer[] } | undefined>(
    "/api/v1/models/offers",
    undefined,
    () => undefined,
  );
  const offers = reply?.offers ?? [];
  const own = offers.find(({ provider }) => provider === choice?.provider);
  const gone = reply && choice && !own?.error && !own?.models.includes(choice.id);
  const remarks = [
    !reply && (failed ? "The list could not be loaded. Check that Footnote is running." : "Asking the providers…"),
    gone && `${nameOf(choice)} is no longer offered. Choose another.`,
    ...offers.map(({ error }) => error),
    offers.filter(({ provider, models }) => provider !== "none" && models.length).length > 1 &&
      "Memory is shared by all threads, whatever their model. Pause it to keep a thread’s words from other providers.",
  ].filter((remark) => typeof remark === "string");
  return (
    <Command
      defaultValue={choice ? `${choice.provider} ${choice.id}`.trim() : choice === null ? "default" : undefined}
      label="Find a model"
      filter={hasWords}
      vimBindings={false}
      loop
    >
      <Command.Input
        autoFocus
        placeholder="Find a model"
        className="h-10 w-full border-b px-4 outline-none pointer-coarse:text-base"
      />
      <Command.List label="Models" className="max-h-[min(20rem,36dvh)]">
        {offers
          .filter(({ models }) => models.length)
          .map(({ provider, models }) => (
            <Command.Group key={provider} heading={providerName(provider)}>
              {models.map((id) => (
                <Option
                  key={id}
                  value={`${provider} ${id}`}
                  label={nameOf({ provider, id })}
                  chosen={choice?.provider === provider && choice.id === id && !choice.moved}
                  onSelect={() => onChoose({ provider, id })}
                />
              ))}
            </Command.Group>
          ))}
        {reply && <Option value="default" label={unchosen} chosen={choice === null} onSelect={() => onChoose(null)} />}
      </Command.List>
      {reply && <Command.Empty className="px-4 py-3 text-muted">No model has that name.</Command.Empty>}
      <div role="status" className="grid gap-1 border-t px-4 py-2.5 text-xs text-muted empty:border-0 empty:p-0">
        {remarks.map((remark) => (
          <p key={remark}>
            <Advice>{remark}</Advice>
          </p>
        ))}
      </div>
    </Command>
  );
}
