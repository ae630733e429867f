"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { useResource } from "@/components/ui/use-resource";
import { Empty, Waiting } from "@/components/ui/waiting";
import type { AuditAction, AuditEntry } from "@/lib/access/audit";

const PAGE = 30;
const KINDS = {
  "": "Everything",
  account: "Accounts",
  space: "Spaces",
  member: "Membership",
  key: "Keys",
  memory: "Memories",
  document: "Documents",
  approval: "Approvals",
  thread: "Threads",
  settings: "Settings",
};
const DID: Record<AuditAction, string> = {
  "account.created": "joined",
  "account.signed-in": "signed in",
  "account.signed-out": "signed out",
  "account.sign-in-failed": "gave a wrong password for",
  "account.password-changed": "changed their password",
  "account.linked": "took over a local profile",
  "account.suspended": "suspended",
  "account.restored": "restored",
  "account.erased": "erased their profile",
  "space.created": "created a space",
  "space.renamed": "renamed a space",
  "space.erased": "deleted a space",
  "member.invited": "invited",
  "member.uninvited": "withdrew the invitation of",
  "member.joined": "accepted an invitation",
  "member.declined": "declined an invitation",
  "member.role-set": "set the role of",
  "member.removed": "removed",
  "member.left": "left",
  "key.created": "created a key",
  "key.revoked": "revoked a key",
  "key.webhook-created": "created a webhook",
  "key.webhook-rotated": "rotated a webhook’s secret",
  "key.webhook-deleted": "deleted a webhook",
  "memory.shared": "shared a memory",
  "memory.erased": "forgot a memory",
  "document.shared": "shared a document",
  "document.erased": "deleted a document",
  "approval.approve": "allowed",
  "approval.always": "always allowed",
  "approval.decline": "denied",
  "thread.erased": "deleted a thread",
  "settings.changed": "changed the setting for",
};
const ERASED = "an erased profile";

function Entry({
  entry: { at, action, actorId, actor, personId, person, spaceId, space, details },
}: {
  entry: AuditEntry;
}): ReactNode {
  const object = personId
    ? (person ?? ERASED)
    : (details.email ?? details.tool ?? details.what ?? (details.search && `a search with ${details.search}`));
  const about = [
    new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    spaceId && (space ?? "A deleted space"),
    details.role && `As ${details.role}`,
    details.withKey && "With a key",
  ];
  return (
    <li className="py-2.5 wrap-anywhere">
      <p className="first-letter:uppercase">
        <bdi className={actor ? "inline-block font-medium" : ""}>{actorId ? (actor ?? ERASED) : "someone"}</bdi>{" "}
        {DID[action]} <bdi>{object}</bdi>
      </p>
      <p className="text-xs text-muted">{about.filter(Boolean).join(" · ")}</p>
    </li>
  );
}

/** One page, and on request the next. */
function Entries({ query, after }: { query: string; after?: string }): ReactNode {
  const url = `/api/v1/audit?limit=${PAGE}&${query}${after ? `&after=${after}` : ""}`;
  const [{ entries }, , failed] = useResource<{ entries?: AuditEntry[] }>(url, {}, () => undefined);
  const [more, setMore] = useState(false);
  if (!entries) return <Waiting failed={failed} />;
  return (
    <>
      <ul className="divide-y border-t">
        {entries.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </ul>
      {!entries.length && !after && <Empty>Nothing yet.</Empty>}
      {more ? (
        <Entries query={query} after={entries.at(-1)?.id} />
      ) : (
        entries.length === PAGE && (
          <Button className="mt-2" onClick={() => setMore(true)}>
            Show older
          </Button>
        )
      )}
    </>
  );
}

export function AuditLog({ spaceId }: { spaceId?: string }): ReactNode {
  const [kind, setKind] = useState("");
  const query = String(new URLSearchParams({ ...(kind && { kind }), ...(spaceId && { spaceId }) }));
  return (
    <Section id="audit" title="Audit log" lead="Who did what, for 400 days. It holds nothing that anyone wrote.">
      {!spaceId && (
        <Select aria-label="Show" className="mb-3" value={kind} onChange={({ target }) => setKind(target.value)}>
          {Object.entries(KINDS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      )}
      <Entries key={query} query={query} />
    </Section>
  );
}
