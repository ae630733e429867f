"use client";

import { type ReactNode, useState } from "react";
import { createKeyAction, revokeKeyAction } from "@/app/actions/keys";
import type { Reach } from "@/components/integrations/client-configs";
import { McpClients } from "@/components/integrations/mcp-clients";
import { useShell } from "@/components/shell/context";
import { SpaceSelect } from "@/components/spaces/space-select";
import { Button } from "@/components/ui/button";
import { ShownOnce } from "@/components/ui/copyable";
import { Input, Problem, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import { When } from "@/components/ui/when";
import type { ApiKey } from "@/lib/access/keys";

function About({ of: { prefix, spaceId, readOnly, expiresAt, usedAt } }: { of: ApiKey }): ReactNode {
  const space = useShell().spaces.find(({ id }) => id === spaceId);
  return (
    <>
      <span className="font-mono">{prefix}…</span> · <bdi>{spaceId ? space?.name : "All that is yours"}</bdi>
      {readOnly && " · Read-only"}
      {expiresAt && (
        <>
          {" "}
          · {new Date(expiresAt) < new Date() ? "Expired" : "Expires"} <When at={expiresAt} />
        </>
      )}
      {" · "}
      {usedAt ? (
        <>
          Last used <When at={usedAt} />
        </>
      ) : (
        "Never used"
      )}
    </>
  );
}

export function Keys({ initial, reach }: { initial: ApiKey[]; reach: Reach }): ReactNode {
  const [{ keys }, refresh] = useResource("/api/v1/keys", { keys: initial }, () => undefined);
  const { run, busy, error } = useAction();
  const [secrets, setSecrets] = useState<{ id: string; name: string; key: string }[]>([]);
  const create = ({ name, spaceId, access, days }: Record<string, string>, form: HTMLFormElement): Promise<boolean> => {
    const expiresAt = days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : null;
    return run(createKeyAction({ name, spaceId: spaceId || null, readOnly: access === "read", expiresAt }), (fresh) => {
      setSecrets((all) => [...all, fresh]);
      form.reset();
      void refresh();
    });
  };
  return (
    <>
      <Section
        id="keys"
        title="API keys"
        lead="For your own programs. A key to one space opens its memory and documents, and none of your threads. Revoking a key revokes those that were made with it."
      >
        <Form className="mb-3 flex flex-wrap gap-2" onFields={create}>
          <Input
            aria-label="Name of the key"
            name="name"
            required
            maxLength={80}
            placeholder="What it is for"
            className="basis-full"
          />
          <SpaceSelect aria-label="What it opens" name="spaceId" className="grow">
            <option value="">All that is yours</option>
          </SpaceSelect>
          <Select aria-label="What it may do" name="access" className="grow">
            <option value="write">Read and write</option>
            <option value="read">Read only</option>
          </Select>
          <Select aria-label="How long it lasts" name="days" className="grow">
            <option value="">Never expires</option>
            {[7, 30, 90, 365].map((days) => (
              <option key={days} value={days}>
                {days} days
              </option>
            ))}
          </Select>
          <Button type="submit" disabled={busy}>
            Create key
          </Button>
        </Form>
        <div role="status">
          {secrets.map(({ id, name, key }) => (
            <ShownOnce key={id} what={secrets.length > 1 ? `the key “${name}”` : "the key"} secret={key} />
          ))}
        </div>
        <Rows label="Keys">
          {keys.map((key) => (
            <Row key={key.id} name={key.name} about={<About of={key} />}>
              <Button
                aria-label={`Revoke ${key.name}`}
                onClick={() =>
                  run(revokeKeyAction(key.id), () => {
                    setSecrets((all) => all.filter(({ id }) => id !== key.id));
                    void refresh();
                  })
                }
              >
                Revoke
              </Button>
            </Row>
          ))}
        </Rows>
        <Problem>{error}</Problem>
      </Section>
      <McpClients reach={reach} apiKey={secrets.at(-1)?.key} />
    </>
  );
}
