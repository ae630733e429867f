"use client";

import type { ReactNode } from "react";
import { setSuspendedAction } from "@/app/actions/accounts";
import { Invitations } from "@/components/spaces/invitations";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { Person } from "@/lib/access/accounts/people";

export function People({ initial, invitedOnly }: { initial: Person[]; invitedOnly: boolean }): ReactNode {
  const [{ people }, refresh] = useResource("/api/v1/people", { people: initial }, () => undefined);
  const { run, error } = useAction();
  return (
    <>
      <Section
        id="people"
        title="People"
        lead={`${invitedOnly ? "Only invited people can sign up" : "Anyone who can reach this server can sign up"}. A suspended person keeps their data, and cannot get at it.`}
      >
        <Rows label="People">
          {people.map(({ id, name, email, suspended, administrator }) => (
            <Row
              key={id}
              name={name}
              about={[email, administrator && "Administrator", suspended && "Suspended"].filter(Boolean).join(" · ")}
            >
              {!administrator && (
                <Button
                  aria-label={`${suspended ? "Restore" : "Suspend"} ${email}`}
                  onClick={() => run(setSuspendedAction(id, !suspended), refresh)}
                >
                  {suspended ? "Restore" : "Suspend"}
                </Button>
              )}
            </Row>
          ))}
        </Rows>
        <Problem>{error}</Problem>
      </Section>
      {invitedOnly && <Invitations />}
    </>
  );
}
