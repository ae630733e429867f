"use client";

import { type ReactNode, useState } from "react";
import { addMemoryAction } from "@/app/actions/memories";
import { Button } from "@/components/ui/button";
import { Input, Problem } from "@/components/ui/field";
import { Page } from "@/components/ui/page";
import { useAction } from "@/components/ui/use-action";
import { LIMITS } from "@/lib/limits";
import type { Memory } from "@/lib/memory/memories";
import { MemoryRow } from "./memory-row";

const SECTIONS: [Memory["status"], string][] = [
  ["review", "To review"],
  ["current", "Remembered"],
  ["superseded", "No longer true"],
];

export function MemoryList({ initial }: { initial: Memory[] }): ReactNode {
  const [memories, setMemories] = useState(initial);
  const [draft, setDraft] = useState("");
  const { run, busy, error } = useAction();
  const add = async (): Promise<void> => {
    if (await run(addMemoryAction(draft), setMemories)) setDraft("");
  };

  return (
    <Page title="Memory" lead="What Footnote keeps about you from one thread to the next. No other profile can see it.">
      <form action={add} className="flex gap-2">
        <Input
          aria-label="New memory"
          placeholder="I take my coffee black"
          required
          maxLength={LIMITS.memoryCharacters}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
        />
        <Button type="submit" disabled={busy}>
          Remember
        </Button>
      </form>
      <Problem>{error}</Problem>
      {!memories.length && (
        <p className="mt-10 font-serif text-lg text-muted">
          Nothing yet. Tell it about yourself in a thread, or say “Remember that…”.
        </p>
      )}
      {SECTIONS.map(([status, heading]) => {
        const listed = memories.filter((memory) => memory.status === status);
        return (
          listed.length > 0 && (
            <section key={status} className="mt-10">
              <h2 className="border-b pb-2 text-xs font-medium text-muted">{heading}</h2>
              <ul className="divide-y">
                {listed.map((memory) => (
                  <MemoryRow key={memory.id} memory={memory} onChange={setMemories} />
                ))}
              </ul>
            </section>
          )
        );
      })}
    </Page>
  );
}
