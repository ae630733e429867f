"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { answerInvitationAction, createSpaceAction } from "@/app/actions/spaces";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { Input, Problem, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Page } from "@/components/ui/page";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import type { Space } from "@/lib/access/spaces";
import { KIND_NAMES, ROLE_NAMES, WHO_WRITES } from "./roles";

export function SpaceList(): ReactNode {
  const { spaces, invitations } = useShell();
  const router = useRouter();
  // The shell read them when the tab was opened.
  useEffect(() => router.refresh(), [router]);
  const { run, busy, error } = useAction();
  const [kind, setKind] = useState<Space["kind"]>("team");
  const open = ({ id }: Space): void => {
    router.push(`/spaces/${id}`);
    router.refresh();
  };
  return (
    <Page title="Spaces" lead="A space has memory and documents that its members share. Threads are always private.">
      <div className="grid gap-4">
        <Rows label="Invitations">
          {invitations.map(({ id, name, role, inviter }) => (
            <Row
              key={id}
              name={name}
              about={
                <>
                  <bdi>{inviter ?? "Someone"}</bdi> invites you, as {role === "admin" ? "an" : "a"} {role}.
                </>
              }
            >
              <Button
                look="primary"
                aria-label={`Join ${name}`}
                onClick={() => run(answerInvitationAction(id, true), router.refresh)}
              >
                Join
              </Button>
              <Button
                look="quiet"
                aria-label={`Decline ${name}`}
                onClick={() => run(answerInvitationAction(id, false), router.refresh)}
              >
                Decline
              </Button>
            </Row>
          ))}
        </Rows>
        <Rows label="Your spaces">
          {spaces.map(({ id, name, kind, role }) =>
            kind === "personal" ? (
              <Row key={id} name={name} about={WHO_WRITES.personal} />
            ) : (
              <Row
                key={id}
                name={
                  <Link href={`/spaces/${id}`} prefetch={false} className="link">
                    {name}
                  </Link>
                }
                about={`${KIND_NAMES[kind]} · ${ROLE_NAMES[role]}`}
              />
            ),
          )}
        </Rows>
      </div>
      <Section id="new" title="New space" lead={WHO_WRITES[kind]}>
        <Form className="flex flex-wrap gap-2" onFields={(fields) => run(createSpaceAction(fields), open)}>
          <Input
            aria-label="Name of the space"
            name="name"
            required
            maxLength={80}
            placeholder="Name"
            className="flex-1 basis-40"
          />
          <Select
            aria-label="Kind"
            name="kind"
            value={kind}
            onChange={({ target }) => setKind(target.value as Space["kind"])}
          >
            <option value="team">Team</option>
            <option value="organisation">Organisation</option>
          </Select>
          <Button type="submit" disabled={busy}>
            Create
          </Button>
        </Form>
      </Section>
      <Problem>{error}</Problem>
    </Page>
  );
}
