"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useThreadChanges } from "@/components/threads/changes";
import { useThreadActions } from "@/components/threads/thread-actions";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { useResource } from "@/components/ui/use-resource";
import type { Permission } from "@/lib/chat/permissions";

export function Permissions({ initial }: { initial: Permission[] }): ReactNode {
  const [{ permissions }, refresh] = useResource("/api/v1/permissions", { permissions: initial }, () => undefined);
  const { change } = useThreadActions();
  useThreadChanges(refresh);
  return (
    <Section
      id="permissions"
      title="Standing permissions"
      lead={
        permissions.length
          ? "What you have let Footnote do without asking."
          : "None. Footnote asks before every web search."
      }
    >
      <ul className="divide-y rounded-xl border empty:hidden">
        {permissions.map(({ threadId, title, provider }) => (
          <li key={threadId} className="flex items-center gap-3 px-4 py-3">
            <p className="min-w-0 flex-1 wrap-anywhere">
              Search with {provider} in{" "}
              <Link href={`/t/${threadId}`} prefetch={false} className="link">
                <bdi>{title}</bdi>
              </Link>
            </p>
            <Button
              aria-label={`Revoke searching in ${title}`}
              onClick={() => change(threadId, { alwaysSearch: false })}
            >
              Revoke
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
