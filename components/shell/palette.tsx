"use client";

import { Command } from "cmdk";
import { MessageSquare, Search, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import type { Subject } from "@/components/threads/thread-actions";
import { MOST_FOUND, useThreadSearch } from "@/components/threads/use-thread-search";
import { IconButton } from "@/components/ui/button";
import { Marked } from "@/components/ui/marked";
import { When } from "@/components/ui/when";
import { count } from "@/lib/text";
import type { ListedThread } from "@/lib/threads/listing";
import { useShell } from "./context";
import { useShortcutLabel } from "./shortcuts";
import { useCommands } from "./use-commands";

function Found({ thread }: { thread: ListedThread }): ReactNode {
  return (
    <>
      <MessageSquare size={15} aria-hidden className="mt-0.5 shrink-0 self-start text-muted" />
      <div className="min-w-0 flex-1">
        <p className="flex items-baseline gap-3">
          <bdi className="mr-auto truncate">
            <Marked text={thread.title} words={thread.marks} />
          </bdi>
          <span className="shrink-0 text-xs text-muted">
            {thread.archived && "Archived · "}
            <When at={thread.updatedAt} />
          </span>
        </p>
        {thread.match && (
          <p dir="auto" className="mt-0.5 line-clamp-2 text-[0.8125rem] wrap-anywhere text-muted">
            <Marked text={thread.match.snippet} words={thread.marks} />
          </p>
        )}
      </div>
    </>
  );
}

/** Searches threads and runs commands. It is open for as long as it is rendered. */
export default function Palette({ openThread, onClose }: { openThread?: Subject; onClose(): void }): ReactNode {
  const router = useRouter();
  const labelOf = useShortcutLabel();
  const [opener] = useState(() => document.activeElement);
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const found = useThreadSearch(query);
  const { list } = useShell();
  const threads = query ? found.threads : list.threads.slice(0, 4);
  const words = query.toLowerCase().split(/\s+/);
  const all = useCommands(openThread);
  const fits = (text: string): boolean => words.every((word) => ` ${text}`.toLowerCase().includes(` ${word}`));
  const commands = all.filter(({ label }) => fits(label));
  // One that is found only by a word that it does not show comes after the threads.
  const related = all.filter(({ label, also = "" }) => !fits(label) && fits(`${label} ${also}`));
  const keysOf = (some: typeof all): string[] => some.map(({ key, label }) => key ?? label);
  // Results arrive after the typing, so the first stands selected until the person moves off it.
  const values = [keysOf(commands), threads.map(({ id }) => id), keysOf(related)];
  if (!query) values.reverse();
  const [moved, setMoved] = useState("");
  const selected = values.flat().includes(moved) ? moved : (values.flat()[0] ?? "");
  // The list selects its first item by itself, which is no move of the person's.
  const move = (value: string): void => setMoved(value === values.flat()[0] ? "" : value);

  // It acts once the palette has closed, so that what it opens can take the focus and keep it.
  const choose = (action: () => void) => (): void => {
    onClose();
    setTimeout(action, 20);
  };
  const open = ({ id, match }: ListedThread): void => {
    const href = `/t/${id}${match ? `#${match.messageId}` : ""}`;
    if (id === openThread?.id) {
      history.replaceState(null, "", href);
      dispatchEvent(new HashChangeEvent("hashchange"));
    } else router.push(href, { scroll: false });
  };
  const commandGroup = (heading: string, some: typeof all): ReactNode =>
    some.length > 0 && (
      <Command.Group key={heading} heading={heading}>
        {some.map(({ key, label, icon: Icon, shortcut, onSelect }) => (
          <Command.Item key={key ?? label} value={key ?? label} onSelect={choose(onSelect)}>
            {Icon && <Icon size={15} aria-hidden className="shrink-0 text-muted" />}
            <span className="flex-1 truncate">{label}</span>
            {shortcut && <kbd className="font-sans text-xs text-muted pointer-coarse:hidden">{labelOf(shortcut)}</kbd>}
          </Command.Item>
        ))}
      </Command.Group>
    );
  const groups = [
    commandGroup("Commands", commands),
    threads.length > 0 && (
      <Command.Group key="threads" heading={query ? "Threads" : "Recent threads"}>
        {threads.map((thread) => (
          <Command.Item key={thread.id} value={thread.id} onSelect={choose(() => open(thread))}>
            <Found thread={thread} />
          </Command.Item>
        ))}
      </Command.Group>
    ),
    commandGroup("Related", related),
  ];
  const outcome =
    threads.length >= MOST_FOUND
      ? "These are the latest. Add a word to find older ones."
      : threads.length
        ? `${count(threads.length, "thread")} found.`
        : "No thread has all these words in its title or in one message.";

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-black/40" />
        <Dialog.Content
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus({ preventScroll: true })}
          className="fixed inset-x-3 top-3 z-50 mx-auto max-w-xl overflow-hidden rounded-2xl border bg-card shadow-xl sm:top-[14vh]"
        >
          <Dialog.Title className="sr-only">Search and commands</Dialog.Title>
          <Command
            label="Search threads, or type a command"
            shouldFilter={false}
            vimBindings={false}
            loop
            value={selected}
            onValueChange={move}
          >
            <div className="flex items-center gap-2.5 border-b ps-4 pe-2">
              <Search size={16} aria-hidden className="shrink-0 text-muted" />
              <Command.Input
                dir="auto"
                maxLength={200}
                placeholder="Search threads, or type a command"
                value={typed}
                onValueChange={(text) => {
                  setTyped(text);
                  setMoved("");
                }}
                className="h-12 min-w-0 flex-1 text-base outline-none"
              />
              <IconButton icon={X} label="Close" tabIndex={-1} onClick={onClose} />
            </div>
            <Command.List label="Results" className="max-h-[min(26rem,60dvh)]">
              {query ? groups : groups.toReversed()}
            </Command.List>
            <p role="status" className="px-4 py-3 text-[0.8125rem] text-muted empty:p-0">
              {query && (found.searching ? "Searching…" : (found.error ?? outcome))}
            </p>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
