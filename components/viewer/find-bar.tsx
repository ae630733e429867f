import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { isComposing } from "@/components/ui/keys";
import type { Find } from "./use-find";

export function FindButton({ find }: { find: Find }): ReactNode {
  return (
    <IconButton
      ref={find.button}
      icon={Search}
      label="Find"
      aria-expanded={find.isOpen}
      onClick={find.isOpen ? find.close : find.open}
    />
  );
}

function statusOf({ words, found, failed, match, index }: Find): string {
  if (!words) return "";
  if (failed) return "Could not search";
  if (found && !found.matches.length) return "No matches";
  return found && match ? `${index + 1} of ${found.matches.length}${found.more ? "+" : ""}` : "…";
}

/** The bar under the pager, while Find is open. */
export function FindBar({ find }: { find: Find }): ReactNode {
  if (!find.isOpen) return null;
  const [isEmpty, unread] = [!find.found?.matches.length, find.found?.unread ?? 0];
  return (
    <search
      className="shrink-0 border-b px-2 py-1"
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.stopPropagation(); // or the whole panel would close
        if (!isComposing(event)) find.close();
      }}
    >
      <div className="flex items-center">
        <Input
          ref={find.input}
          aria-label="Find in this document"
          placeholder="Find in this document"
          enterKeyHint="search"
          maxLength={200}
          autoFocus
          value={find.typed}
          onFocus={(event) => event.currentTarget.select()}
          onChange={(event) => find.type(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && find.step(event.shiftKey ? -1 : 1)}
        />
        <output className="shrink-0 px-2 text-muted tabular-nums">{statusOf(find)}</output>
        <IconButton icon={ChevronUp} label="Previous match" disabled={isEmpty} onClick={() => find.step(-1)} />
        <IconButton icon={ChevronDown} label="Next match" disabled={isEmpty} onClick={() => find.step(1)} />
        <IconButton icon={X} label="Close Find" onClick={find.close} />
      </div>
      {unread > 0 && (
        <p className="px-1 pt-1 text-muted">
          {unread === 1 ? "One page has not been read, and was" : `${unread} pages have not been read, and were`} not
          searched.
        </p>
      )}
    </search>
  );
}
