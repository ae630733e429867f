"use client";

import { type ReactNode, useDeferredValue, useState } from "react";
import { addMemoryAction } from "@/app/actions/memories";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/field";
import { useResource } from "@/components/ui/use-resource";
import { Empty, Waiting } from "@/components/ui/waiting";
import type { Kept } from "@/lib/memory/keeper";
import type { Memory } from "@/lib/memory/memories";
import { KIND_LABELS, PAGE_SIZE } from "./labels";
import { MemoryForm } from "./memory-form";
import { MemoryRow } from "./memory-row";

const SHOWN = {
  Current: "status=current",
  Pinned: "status=current&pinned=true",
  "No longer true": "status=superseded",
};

const OUTCOMES: Partial<Record<Kept["outcome"], string>> = {
  reinforced: "That was known already, so it has been confirmed.",
  superseded: "Remembered, in place of an earlier value.",
};

function useMemories(query: string, initial: Memory[] | undefined, onChange: () => void) {
  const [{ memories }, refresh, failed] = useResource(
    `/api/v1/memories?${query}`,
    { memories: initial },
    () => undefined,
  );
  const changed = (): void => {
    void refresh();
    onChange();
  };
  return { memories, changed, failed };
}

export function MemoryList({
  spaceId,
  initial,
  opened,
  onChange,
}: {
  spaceId: string;
  initial: Memory[] | undefined;
  opened: Memory | undefined;
  onChange(): void;
}): ReactNode {
  const [filter, setFilter] = useState({ q: "", kind: "", shown: SHOWN.Current, limit: PAGE_SIZE });
  const { q, kind, shown, limit } = useDeferredValue(filter);
  const query = `${shown}&${new URLSearchParams({ spaceId, q: q.trim(), limit: String(limit), ...(kind && { kind }) })}`;
  const { memories: loaded, changed, failed } = useMemories(query, initial, onChange);
  const memories = loaded ?? [];
  const space = useShell().spaces.find(({ id }) => id === spaceId);
  const [outcome, setOutcome] = useState<string>();
  const [linked, setLinked] = useState(opened);
  const narrow = (change: Partial<typeof filter>): void => {
    setLinked(undefined);
    setFilter({ ...filter, limit: PAGE_SIZE, ...change });
  };
  const first = linked && (memories.find(({ id }) => id === linked.id) ?? linked);
  const listed = first ? [first, ...memories.filter(({ id }) => id !== first.id)] : memories;

  return (
    <>
      {space?.writable && (
        <MemoryForm
          example={space.kind === "personal" ? undefined : "The office closes at six"}
          save={(memory) => addMemoryAction({ ...memory, spaceId })}
          onDone={(kept) => {
            setOutcome(kept && OUTCOMES[kept.outcome]);
            changed();
          }}
        />
      )}
      <p role="status" className="mt-1 min-h-5 text-xs text-muted">
        {outcome}
      </p>
      <search className="mt-3 flex flex-wrap gap-2 border-b pb-3">
        <Input
          type="search"
          aria-label="Search memories"
          placeholder="Search"
          maxLength={200}
          className="flex-1 basis-40"
          value={filter.q}
          onChange={({ target }) => narrow({ q: target.value })}
        />
        <Select
          aria-label="Filter by kind"
          value={filter.kind}
          onChange={({ target }) => narrow({ kind: target.value })}
        >
          <option value="">All kinds</option>
          {Object.entries(KIND_LABELS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        <Select aria-label="Show" value={filter.shown} onChange={({ target }) => narrow({ shown: target.value })}>
          {Object.entries(SHOWN).map(([label, value]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </search>
      {(failed || !loaded) && <Waiting failed={failed} />}
      <ul aria-label="Memories" className="divide-y">
        {listed.map((memory) => (
          <MemoryRow
            key={memory.id}
            memory={memory}
            startsOpen={memory === first}
            onChange={() => {
              if (memory === first) setLinked(undefined);
              changed();
            }}
          />
        ))}
      </ul>
      {loaded && !listed.length && (
        <Empty>
          {q || kind || shown !== SHOWN.Current
            ? "No memory matches."
            : space?.kind !== "personal"
              ? "Nothing has been shared yet."
              : "Nothing yet. Tell it about yourself in a thread, or say “Remember that…”."}
        </Empty>
      )}
      {memories.length >= limit && (
        <Button className="mt-4" onClick={() => setFilter({ ...filter, limit: limit + PAGE_SIZE })}>
          Show more
        </Button>
      )}
    </>
  );
}

export function ReviewQueue({ spaceId, onChange }: { spaceId: string; onChange(): void }): ReactNode {
  const { memories, changed, failed } = useMemories(
    `spaceId=${spaceId}&status=review&limit=${PAGE_SIZE}`,
    undefined,
    onChange,
  );
  if (!memories) return <Waiting failed={failed} />;
  return (
    <>
      <p className="text-muted">
        These were proposed, but do not plainly follow from your own words, would change something pinned, or would
        reach other people. Nothing changes until you decide.
      </p>
      <ul aria-label="To review" className="mt-2 divide-y">
        {memories.map((memory) => (
          <MemoryRow key={memory.id} memory={memory} onChange={changed} />
        ))}
      </ul>
      {!memories.length && <Empty>Nothing is waiting.</Empty>}
    </>
  );
}
