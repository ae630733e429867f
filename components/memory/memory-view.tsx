"use client";

import { useRouter } from "next/navigation";
import { Tabs } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/context";
import { SpaceSelect } from "@/components/spaces/space-select";
import { Page } from "@/components/ui/page";
import { useResource } from "@/components/ui/use-resource";
import type { Profile } from "@/lib/access/profiles";
import type { Memory } from "@/lib/memory/memories";
import type { MemoryStatistics } from "@/lib/memory/statistics";
import { Activity } from "./activity";
import { EntityBrowser } from "./entity-browser";
import { IndexNotice } from "./index-notice";
import { MemoryList, ReviewQueue } from "./memory-list";
import { MemorySettings } from "./memory-settings";
import { Ranking, type RankingWeights } from "./ranking";

interface Props {
  spaceId: string;
  memories: Memory[];
  /** One that a link led to. */
  opened: Memory | undefined;
  statistics: MemoryStatistics;
  profile: Profile;
  weights: RankingWeights;
}

export function MemoryView({ spaceId, memories, opened, statistics: initial, profile, weights }: Props): ReactNode {
  const [statistics, refresh] = useResource(`/api/v1/memories/statistics?spaceId=${spaceId}`, initial, () => undefined);
  const [tab, setTab] = useState("Memories");
  // What the page came with is out of date once its tab has been left.
  const [left, setLeft] = useState(false);
  const { memoryPaused, spaces } = useShell();
  const router = useRouter();
  const shared = spaces.find(({ id, kind }) => id === spaceId && kind !== "personal");
  const tabs = {
    Memories: (
      <MemoryList
        spaceId={spaceId}
        initial={left ? undefined : memories}
        opened={left ? undefined : opened}
        onChange={refresh}
      />
    ),
    Review: <ReviewQueue spaceId={spaceId} onChange={refresh} />,
    Graph: <EntityBrowser spaceId={spaceId} />,
    Ranking: <Ranking spaceId={spaceId} weights={weights} />,
    Activity: <Activity statistics={statistics} />,
    ...(!shared && { Settings: <MemorySettings profile={profile} /> }),
  };
  return (
    <Page
      title="Memory"
      lead={
        shared
          ? `What the members of ${shared.name} have shared. They all see it, and none sees another’s threads.`
          : "What Footnote keeps about you from one thread to the next. No other profile can see it."
      }
    >
      <SpaceSelect
        className="mb-5"
        value={spaceId}
        onChange={({ target }) => router.push(`/memory?space=${target.value}`)}
      />
      {memoryPaused && (
        <p role="status" className="mb-5 rounded-xl bg-tint px-4 py-3">
          Memory is paused. Threads neither use it nor add to it until you resume it under Settings.
        </p>
      )}
      <IndexNotice />
      <Tabs.Root
        value={tab}
        onValueChange={(name) => {
          setTab(name);
          setLeft(true);
        }}
      >
        <Tabs.List
          aria-label="Memory"
          className="mb-6 flex flex-wrap justify-between gap-x-1 text-xs sm:justify-start sm:gap-x-5 sm:text-sm border-b"
        >
          {Object.keys(tabs).map((name) => (
            <Tabs.Trigger
              key={name}
              value={name}
              className="-mb-px border-b-2 border-transparent py-2 text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
            >
              {name}
              {name === "Review" && statistics.review > 0 && (
                <span className="ms-1.5 rounded-full bg-tint px-1.5 text-xs font-semibold text-accent">
                  {statistics.review}
                </span>
              )}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {Object.entries(tabs).map(([name, content]) => (
          <Tabs.Content key={name} value={name} tabIndex={-1} className="outline-none">
            {content}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Page>
  );
}
