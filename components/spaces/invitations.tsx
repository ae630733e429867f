"use client";

import type { ReactNode } from "react";
import { inviteAction, uninviteAction } from "@/app/actions/spaces";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { Input, Problem, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import { When } from "@/components/ui/when";
import type { SentInvitation } from "@/lib/access/invitations";
import { ROLE_NAMES, RoleSelect } from "./roles";

/** To a space or, with none, to the server. */
export function Invitations({
  spaceId = null,
  memberIds = [],
}: {
  spaceId?: string | null;
  memberIds?: string[];
}): ReactNode {
  const { accounts, profiles } = useShell();
  const url = `/api/v1/${spaceId ? `spaces/${spaceId}` : "people"}/invitations`;
  const [{ invitations }, refresh] = useResource<{ invitations: SentInvitation[] }>(
    url,
    { invitations: [] },
    () => undefined,
  );
  const { run, busy, error } = useAction();
  const others = profiles.filter(({ id }) => !memberIds.includes(id));
  const lead = !accounts
    ? others.length
      ? "They accept it on their own Spaces page."
      : "Every profile is a member. Add a profile to invite someone else."
    : `Footnote sends no mail, so tell them. They ${spaceId ? "sign in with this address, and accept it under Spaces" : "can then sign up with this address"}.`;
  return (
    <Section id="invitations" title="Invite" lead={lead}>
      {(accounts || others.length > 0) && (
        <Form
          className="mb-3 flex flex-wrap gap-2"
          onFields={(fields, form) =>
            run(inviteAction(spaceId, fields), () => {
              form.reset();
              void refresh();
            })
          }
        >
          {accounts ? (
            <Input
              aria-label="Email to invite"
              name="email"
              type="email"
              required
              placeholder="name@example.com"
              className="flex-1 basis-44"
            />
          ) : (
            <Select aria-label="Profile to invite" name="profileId" className="flex-1">
              {others.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          )}
          {spaceId && <RoleSelect aria-label="Their role" name="role" defaultValue="member" />}
          <Button type="submit" disabled={busy}>
            Invite
          </Button>
        </Form>
      )}
      <Rows label="Invited">
        {invitations.map(({ id, to, role, expiresAt }) => (
          <Row
            key={id}
            name={to}
            about={
              <>
                {spaceId && `${ROLE_NAMES[role]} · `}Open until <When at={expiresAt} />
              </>
            }
          >
            <Button aria-label={`Withdraw ${to}`} onClick={() => run(uninviteAction(spaceId, id), refresh)}>
              Withdraw
            </Button>
          </Row>
        ))}
      </Rows>
      <Problem>{error}</Problem>
    </Section>
  );
}
