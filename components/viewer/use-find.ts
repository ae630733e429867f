import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Found } from "@/lib/documents/find";
import type { Highlight } from "@/lib/documents/highlights";
import { useJson } from "./use-json";

const PAUSE_MS = 250;

export interface Find {
  isOpen: boolean;
  typed: string;
  /** What `found` is for. It follows `typed` after a pause. */
  words: string;
  found?: Found;
  failed?: boolean;
  /** The match that is shown, and which one that is. */
  match?: Highlight;
  index: number;
  input: RefObject<HTMLInputElement | null>;
  button: RefObject<HTMLButtonElement | null>;
  open(): void;
  close(): void;
  type(text: string): void;
  step(by: 1 | -1): void;
}

/** Finds words anywhere in a document, starting at `page`, and calls `onGo` with the page of each match that is shown. */
export function useFind(
  documentId: string,
  passageId: string | undefined,
  page: number,
  onGo: (page: number) => void,
): Find {
  // It stays open until another passage is opened, whose highlight it would hide.
  const [opened, setOpened] = useState<{ passageId?: string }>();
  const isOpen = opened !== undefined && opened.passageId === passageId;
  const [typed, setTyped] = useState("");
  const [words, setWords] = useState("");
  const [shown, setShown] = useState<{ found?: Found; index: number }>({ index: 0 });
  const [input, button] = [useRef<HTMLInputElement>(null), useRef<HTMLButtonElement>(null)];
  useEffect(() => {
    const timer = setTimeout(() => setWords(typed.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { value: found, failed } = useJson<Found>(
    isOpen && words ? `/api/v1/documents/${documentId}/find?q=${encodeURIComponent(words.toWellFormed())}` : undefined,
  );

  function show(index: number): void {
    const match = found?.matches[index];
    setShown({ found, index });
    if (match) onGo(match.page);
  }
  const showNearest = useEffectEvent(({ matches }: Found) =>
    show(
      Math.max(
        0,
        matches.findIndex((match) => match.page >= page),
      ),
    ),
  );
  useEffect(() => {
    if (found) showNearest(found);
  }, [found]);

  function open(): void {
    setOpened({ passageId });
    input.current?.focus();
    input.current?.select();
  }
  // Ctrl+F is the browser's, unless the focus is in the viewer's panel.
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isFind = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey && event.key === "f";
    if (!isFind || !button.current?.closest("aside, dialog")?.contains(document.activeElement)) return;
    event.preventDefault();
    open();
  });
  useEffect(() => {
    const left = new AbortController();
    addEventListener("keydown", (event) => onKey(event), { signal: left.signal });
    return () => left.abort();
  }, []);

  const total = found?.matches.length ?? 0;
  return {
    isOpen,
    typed,
    words,
    found,
    failed,
    match: shown.found === found ? found?.matches[shown.index] : undefined,
    index: shown.index,
    input,
    button,
    open,
    close() {
      setOpened(undefined);
      button.current?.focus();
    },
    type: setTyped,
    step: (by) => (total ? show((shown.index + by + total) % total) : undefined),
  };
}
