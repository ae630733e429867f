"use client";

import { type ReactNode, useState } from "react";
import { createWebhookAction } from "@/app/actions/webhooks";
import { SpaceSelect } from "@/components/spaces/space-select";
import { Button } from "@/components/ui/button";
import { Input, Problem, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Page } from "@/components/ui/page";
import { Rows } from "@/components/ui/rows";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { Webhook } from "@/lib/integrations/webhooks/endpoints";
import { SENDERS } from "@/lib/senders";
import { WebhookCard } from "./webhook-card";

const HOW: Record<Webhook["source"], string> = {
  github: "Give the address and the secret to a repository or an organisation, under Settings, Webhooks.",
  slack: "Paste your Slack app’s signing secret here, then give the address under Event Subscriptions.",
  linear: "Paste the signing secret that Linear shows for a new webhook, then give it the address.",
  standard: "For any sender that follows Standard Webhooks. Paste its secret, or leave that blank to make one.",
};

export function Webhooks({ initial, origin }: { initial: Webhook[]; origin: string }): ReactNode {
  const [{ webhooks }, refresh] = useResource("/api/v1/webhooks", { webhooks: initial }, () => undefined);
  const { run, busy, error } = useAction();
  const [source, setSource] = useState<Webhook["source"]>("github");
  const [secrets, setSecrets] = useState<Record<string, string | undefined>>({});
  const changed = (id: string, secret?: string): void => {
    setSecrets((all) => ({ ...all, [id]: secret }));
    void refresh();
  };
  const create = (fields: Record<string, string>, form: HTMLFormElement): Promise<boolean> =>
    run(createWebhookAction(Object.fromEntries(Object.entries(fields).filter(([, value]) => value))), (fresh) => {
      for (const input of form.querySelectorAll("input")) input.value = "";
      changed(fresh.id, fields.secret ? undefined : fresh.secret);
    });
  return (
    <Page
      title="Webhooks"
      lead="What happens in your other tools arrives as events, which answers can recall and cite. The sender must be able to reach this server."
    >
      <Form className="flex flex-wrap gap-2" onFields={create}>
        <Select
          aria-label="Sender"
          name="source"
          value={source}
          onChange={({ target }) => setSource(target.value as Webhook["source"])}
        >
          {Object.entries({ ...SENDERS, standard: "Standard Webhooks" }).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        <SpaceSelect name="spaceId" />
        <Input aria-label="Name" name="name" maxLength={80} placeholder="Name" className="flex-1 basis-28" />
        {source !== "github" && (
          <Input
            aria-label="Secret"
            name="secret"
            type="password"
            autoComplete="new-password"
            required={source !== "standard"}
            placeholder="Secret"
            className="flex-1 basis-28"
          />
        )}
        <Button type="submit" disabled={busy}>
          Create endpoint
        </Button>
      </Form>
      <p className="mt-2 text-[0.8125rem] text-muted">{HOW[source]}</p>
      <Problem>{error}</Problem>
      <div className="mt-6">
        <Rows label="Endpoints">
          {webhooks.map((webhook) => (
            <WebhookCard
              key={webhook.id}
              {...{ webhook, origin }}
              secret={secrets[webhook.id]}
              onChange={(secret) => changed(webhook.id, secret)}
            />
          ))}
        </Rows>
      </div>
    </Page>
  );
}
