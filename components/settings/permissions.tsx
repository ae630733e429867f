"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { revokeToolAction } from "@/app/actions/settings";
import { useThreadChanges } from "@/components/threads/changes";
import { useThreadActions } from "@/components/threads/thread-actions";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { Permission } from "@/lib/runs/permissions";

function Row({ name, onRevoke, children }: { name: string; onRevoke(): void; children: ReactNode }): ReactNode {
  return (
    <li className="flex items-center gap-3 px-4 py-3">
      <p className="min-w-0 flex-1 wrap-anywhere">{children}</p>
      <Button aria-label={`Revoke ${name}`} onClick={onRevoke}>
        Revoke
      </Button>
    </li>
  );
}

export function Permissions({ initial }: { initial: Permission[] }): ReactNode {
  const [{ permissions }, refresh] = useResource("/api/v1/permissions", { permissions: initial }, () => undefined);
  const { change } = useThreadActions();
  const { run, error } = useAction();
  useThreadChanges(refresh);
  return (
    <Section
      id="permissions"
      title="Standing permissions"
      lead={
        permissions.length
          ? "What you have let Footnote do without asking."
          : "None. Footnote asks before every web search, and before it uses a tool."
      }
    >
      <ul className="divide-y rounded-xl border empty:hidden">
        {permissions.map((permission) =>
          permission.kind === "tool" ? (
            <Row
              key={permission.tool}
              name={permission.title}
              onRevoke={() => run(revokeToolAction(permission.tool), refresh)}
            >
              Use <bdi className="font-medium">{permission.title}</bdi>
              {permission.server && ` from ${permission.server}`} in any thread
            </Row>
          ) : (
            <Row
              key={permission.threadId}
              name={`searching in ${permission.title}`}
              onRevoke={() => change(permission.threadId, { alwaysSearch: false })}
            >
              Search with {permission.provider} in{" "}
              <Link href={`/t/${permission.threadId}`} prefetch={false} className="link">
                <bdi>{permission.title}</bdi>
              </Link>
            </Row>
          ),
        )}
      </ul>
      <Problem>{error}</Problem>
    </Section>
  );
}
