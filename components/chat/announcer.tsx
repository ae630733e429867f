"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Step } from "@/lib/runs/events";
import type { ThreadView } from "@/lib/runs/views";
import { clip, oneLine } from "@/lib/text";

const READ_CHARACTERS = 1_500;
/** The first answer in a new thread may be finished before its page has opened. */
const JUST_NOW_MS = 5_000;

function wordsOf(id: string): string {
  const pieces = [...(document.getElementById(id)?.querySelectorAll<HTMLElement>(":scope > .prose") ?? [])];
  // biome-ignore lint/performance/useDomNodeTextContent: this keeps the breaks between cells and items
  return clip(oneLine(pieces.map((piece) => piece.innerText).join(" ")), READ_CHARACTERS);
}

/** For screen readers: each step once, and then the whole answer once. Text that streams in would be read in scraps. */
export function Announcer({ thread, step }: { thread: ThreadView; step: Step | undefined }): ReactNode {
  const { runId, approval, later } = thread;
  const last = later ? undefined : thread.messages.at(-1);
  const answerId = last?.role === "assistant" && !last.error ? last.id : undefined;
  const stopped = last?.status === "stopped";
  const asking =
    approval?.kind === "tool"
      ? `Footnote asks to use the tool ${last?.calls?.find(({ id }) => id === approval.callId)?.title ?? approval.tool}.`
      : approval?.addresses
        ? `Footnote asks to fetch from ${approval.provider}.`
        : approval
          ? `Footnote asks to search the web with ${approval.provider}.`
          : "";
  const label = step?.label;
  const [said, say] = useState("");
  const due = useRef(Date.now() - new Date(last?.at ?? 0).getTime() < JUST_NOW_MS);
  // A quick answer is never seen running.
  const known = useRef(last?.id);

  useEffect(() => {
    if (runId) say("Footnote is working.");
  }, [runId]);
  useEffect(() => {
    if (label) say(`${label}.`);
  }, [label]);
  useEffect(() => {
    due.current ||= Boolean(runId) || known.current !== last?.id;
    known.current = last?.id;
    if (runId || !due.current) return;
    due.current = false;
    const words = answerId && wordsOf(answerId);
    const answer = answerId && stopped ? "Stopped." : words ? `Footnote says: ${words}` : "";
    say(`${answer} ${asking}`.trim());
  }, [runId, last?.id, answerId, stopped, asking]);
  // Once read, it goes, so that it is not met a second time below the thread.
  useEffect(() => {
    if (!said) return;
    const timer = setTimeout(say, 5_000, "");
    return () => clearTimeout(timer);
  }, [said]);

  return (
    <p role="status" aria-label="Progress of the answer" className="sr-only">
      {said}
    </p>
  );
}
