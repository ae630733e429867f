import { type ReactNode, useState } from "react";
import { deleteWebhookAction, rotateSecretAction } from "@/app/actions/webhooks";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Copyable, ShownOnce } from "@/components/ui/copyable";
import { Checkbox, Input, Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { Webhook } from "@/lib/integrations/webhooks/endpoints";
import { SENDERS } from "@/lib/senders";
import { Deliveries } from "./deliveries";

interface Props {
  webhook: Webhook;
  origin: string;
  /** Just made, by Footnote. */
  secret: string | undefined;
  onChange(secret?: string): void;
}

export function WebhookCard({
  webhook: { id, name, source, spaceId, path, active },
  origin,
  secret,
  onChange,
}: Props): ReactNode {
  const space = useShell().spaces.find((each) => each.id === spaceId);
  const { run, error } = useAction();
  const [asking, setAsking] = useState<"rotate" | "delete">();
  const [listing, setListing] = useState(false);
  const [rotation, setRotation] = useState({ secret: "", graceHours: 0 });
  const makesOwn = source === "slack" || source === "linear";
  const close = (): void => {
    setAsking(undefined);
    setRotation({ secret: "", graceHours: 0 });
  };
  const rotate = (): Promise<boolean> =>
    run(rotateSecretAction(id, { ...rotation, secret: rotation.secret || undefined }), (made) =>
      onChange(rotation.secret ? undefined : made.secret),
    );
  return (
    <li aria-label={name} className="p-4">
      <h2 className="font-medium wrap-anywhere">
        <bdi>{name}</bdi>
      </h2>
      <p className="text-[0.8125rem] text-muted">
        {SENDERS[source]} · <bdi>{space?.name}</bdi>
        {!active && " · Off, since its owner can no longer write here. Rotate the secret to take it over."}
      </p>
      <Copyable label={`Copy the address of ${name}`} text={origin + path} />
      <div role="status">{secret && <ShownOnce what="the secret" secret={secret} />}</div>
      <div className="mt-1 flex flex-wrap gap-2">
        <Button aria-expanded={listing} onClick={() => setListing(!listing)}>
          Deliveries
        </Button>
        {space?.writable && (
          <Button look="quiet" onClick={() => setAsking("rotate")}>
            Rotate secret
          </Button>
        )}
        {space?.writable && (
          <Button look="quiet" onClick={() => setAsking("delete")}>
            Delete
          </Button>
        )}
      </div>
      <Problem>{error}</Problem>
      {listing && (
        <div className="mt-2">
          <Deliveries webhookId={id} writable={Boolean(space?.writable)} />
        </div>
      )}
      {asking === "rotate" && (
        <Confirm
          title="Rotate the secret?"
          verb="Rotate"
          disabled={makesOwn && !rotation.secret.trim()}
          onConfirm={rotate}
          onClose={close}
          choice={
            <div className="grid gap-3">
              <Input
                aria-label="New secret"
                type="password"
                autoComplete="new-password"
                placeholder={
                  makesOwn ? `The new secret from ${SENDERS[source]}` : "The sender’s new secret, or blank to make one"
                }
                value={rotation.secret}
                onChange={({ target }) => setRotation({ ...rotation, secret: target.value })}
              />
              <Checkbox
                checked={rotation.graceHours > 0}
                onChange={({ target }) => setRotation({ ...rotation, graceHours: target.checked ? 24 : 0 })}
              >
                Accept the old one for another day
              </Checkbox>
            </div>
          }
        >
          The address stays the same.
        </Confirm>
      )}
      {asking === "delete" && (
        <Confirm
          title={`Delete ${name}?`}
          verb="Delete"
          onConfirm={() => run(deleteWebhookAction(id), () => onChange())}
          onClose={close}
        >
          All the events that it has brought are deleted too.
        </Confirm>
      )}
    </li>
  );
}
