import { Layers, Users } from "lucide-react";
import type { ReactNode } from "react";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { SpaceSelect } from "./space-select";

interface Props {
  spaceId: string;
  globalMemory: boolean;
  /** Given until the thread has begun. */
  onSpace?(spaceId: string): void;
  onGlobal(globalMemory: boolean): void;
}

/** Which space a thread works in, and whether it also reads the others. */
export function ThreadSpace({ spaceId, globalMemory, onSpace, onGlobal }: Props): ReactNode {
  const { spaces, profile } = useShell();
  if (spaces.length < 2 && spaceId === profile.id) return null;
  return (
    <>
      {onSpace ? (
        <SpaceSelect
          className="text-xs max-sm:max-w-28"
          value={spaceId}
          onChange={({ target }) => onSpace(target.value)}
        />
      ) : (
        spaceId !== profile.id && (
          <p className="flex max-w-40 min-w-0 items-center gap-1.5 rounded-full bg-tint px-2.5 py-1 text-xs text-accent max-sm:max-w-28">
            <Users size={13} aria-hidden className="shrink-0" />
            <bdi className="truncate">{spaces.find(({ id }) => id === spaceId)?.name ?? "A former space"}</bdi>
          </p>
        )
      )}
      <Button
        look="quiet"
        aria-pressed={globalMemory}
        title="Also read the memory of your other spaces. It is never written to."
        className="text-xs font-normal aria-pressed:bg-tint aria-pressed:text-accent! max-sm:px-2"
        onClick={() => onGlobal(!globalMemory)}
      >
        <Layers size={14} aria-hidden /> <span className="max-sm:sr-only">Global memory</span>
      </Button>
    </>
  );
}
