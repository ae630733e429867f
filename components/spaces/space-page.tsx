"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { eraseSpaceAction, removeMemberAction, renameSpaceAction, setRoleAction } from "@/app/actions/spaces";
import { AuditLog } from "@/components/accounts/audit-log";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Input, Problem } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Page } from "@/components/ui/page";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import type { Member, Space } from "@/lib/access/spaces";
import { Invitations } from "./invitations";
import { ROLE_NAMES, RoleSelect, WHO_WRITES } from "./roles";

export function SpacePage({
  space: { id, name, kind, role, members },
}: {
  space: Space & { members: Member[] };
}): ReactNode {
  const { profile } = useShell();
  const router = useRouter();
  const [membership, managing] = [useAction(), useAction()];
  const [asking, setAsking] = useState<Member | "space">();
  const admin = role === "admin";
  const goAway = (): void => location.assign("/spaces");
  const close = (): void => setAsking(undefined);
  const leaving = typeof asking === "object" && asking.id === profile.id;
  return (
    <Page title={name} lead={WHO_WRITES[kind]}>
      <p className="flex gap-5">
        <Link href={`/memory?space=${id}`} prefetch={false} className="link">
          Its memory
        </Link>
        <Link href={`/documents?space=${id}`} prefetch={false} className="link">
          Its documents
        </Link>
      </p>
      <Section id="members" title="Members">
        <Rows label="Members">
          {members.map((member) => (
            <Row
              key={member.id}
              name={member.name}
              about={[member.email, !admin && ROLE_NAMES[member.role]].filter(Boolean).join(" · ")}
            >
              {admin && (
                <RoleSelect
                  aria-label={`Role of ${member.name}`}
                  value={member.role}
                  onChange={({ target }) => membership.run(setRoleAction(id, member.id, target.value), router.refresh)}
                />
              )}
              {member.id === profile.id ? (
                <Button className="w-20" onClick={() => setAsking(member)}>
                  Leave
                </Button>
              ) : (
                admin && (
                  <Button className="w-20" aria-label={`Remove ${member.name}`} onClick={() => setAsking(member)}>
                    Remove
                  </Button>
                )
              )}
            </Row>
          ))}
        </Rows>
        <Problem>{membership.error}</Problem>
      </Section>
      {admin && (
        <>
          <Invitations spaceId={id} memberIds={members.map((member) => member.id)} />
          <Section id="space" title="This space">
            <Form
              className="flex flex-wrap gap-2"
              onFields={(fields) => managing.run(renameSpaceAction(id, fields), router.refresh)}
            >
              <Input
                aria-label="Name of the space"
                name="name"
                required
                maxLength={80}
                defaultValue={name}
                className="flex-1 basis-40"
              />
              <Button type="submit">Rename</Button>
              <Button disabled={managing.busy} onClick={() => setAsking("space")}>
                Delete space
              </Button>
            </Form>
            <Problem>{managing.error}</Problem>
          </Section>
          <AuditLog key={JSON.stringify([name, members])} spaceId={id} />
        </>
      )}
      {asking === "space" && (
        <Confirm
          title={`Delete ${name}?`}
          verb="Delete for everyone"
          onClose={close}
          onConfirm={() => managing.run(eraseSpaceAction(id), goAway)}
        >
          Its memory and documents will be gone for good. Its members keep their own threads.
        </Confirm>
      )}
      {typeof asking === "object" && (
        <Confirm
          title={leaving ? `Leave ${name}?` : `Remove ${asking.name}?`}
          verb={leaving ? "Leave" : "Remove"}
          onClose={close}
          onConfirm={() => membership.run(removeMemberAction(id, asking.id), leaving ? goAway : router.refresh)}
        >
          Access to its memory and documents ends at once. What was shared stays in the space, and answers already given
          stay in their threads.
        </Confirm>
      )}
    </Page>
  );
}
