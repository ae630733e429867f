"use client";

import { MessageCircleDashed } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { FileInvitation } from "@/components/documents/file-invitation";
import { useShell } from "@/components/shell/context";
import { ThreadSpace } from "@/components/spaces/thread-space";
import { Button } from "@/components/ui/button";
import { LIMITS } from "@/lib/limits";
import { Composer } from "./composer";
import { MemorySwitch } from "./memory-switch";
import { Bubble } from "./question";
import { TopBar } from "./top-bar";
import { draftKeyOf, useStartThread } from "./use-start-thread";
import { useThreadOptions } from "./use-thread-options";

export function NewThread({ temporary }: { temporary: boolean }): ReactNode {
  const router = useRouter();
  const { profile, spaces, list, drafts } = useShell();
  const [{ model, memoryPaused, globalMemory = false, ...chosen }, change] = useThreadOptions();
  const space = temporary ? undefined : spaces.find(({ id, kind }) => id === chosen.spaceId && kind !== "personal");
  const spaceId = space?.id ?? profile.id;
  const draftKey = draftKeyOf(temporary);
  const toggleTemporary = (): void => {
    drafts.move(draftKey, draftKeyOf(!temporary), { temporary: !temporary });
    router.replace(temporary ? "/" : "/?temporary");
  };
  const start = useStartThread({ memoryPaused, temporary, model, spaceId, globalMemory });
  return (
    <div className="flex h-full flex-col">
      <TopBar>
        {!temporary && (
          <ThreadSpace
            {...{ spaceId, globalMemory }}
            onSpace={(spaceId) => change({ spaceId })}
            onGlobal={(globalMemory) => change({ globalMemory })}
          />
        )}
        {!temporary && <MemorySwitch paused={memoryPaused} onChange={(memoryPaused) => change({ memoryPaused })} />}
        <Button
          look="quiet"
          aria-pressed={temporary}
          className="text-xs font-normal aria-pressed:bg-tint aria-pressed:text-accent!"
          onClick={toggleTemporary}
        >
          <MessageCircleDashed size={14} aria-hidden />{" "}
          <span className={spaces.length > 1 ? "max-sm:sr-only" : ""}>Temporary chat</span>
        </Button>
      </TopBar>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto max-w-2xl px-5 pt-[max(1rem,22dvh-3rem)] pb-8">
          <h1 className="font-serif text-4xl wrap-break-word">
            {temporary ? (
              "Temporary chat"
            ) : (
              <>
                Hello, <bdi>{profile.name}</bdi>.
              </>
            )}
          </h1>
          <p className="mt-3 mb-8 font-serif text-lg text-muted">
            {temporary
              ? `It is in no list or search, and uses no memory. It is deleted, with its documents, when you go on to another thread, or ${LIMITS.temporaryMinutes} minutes after you close it.`
              : space
                ? `This thread uses the memory of ${space.name}, and is private to you.${space.writable ? " Say “Remember that…” to add to that memory." : ""}`
                : "Drop in a file and ask about it, or just start typing."}
          </p>
          <Composer
            key={draftKey}
            draftKey={draftKey}
            temporary={temporary}
            attachedIds={[]}
            error={start.error}
            choice={model}
            onChoose={(model) => change({ model })}
            onSend={start.withMessage}
            onFiles={start.withFiles}
            onDocument={start.withDocument}
          />
          {start.sent && (
            <div className="mt-4 flex flex-col">
              <Bubble text={start.sent} />
            </div>
          )}
          {!list.threads.length && !start.sent && !temporary && (
            <div className="mt-8">
              <FileInvitation onFiles={start.withFiles} />
            </div>
          )}
        </div>
      </div>
    </div>
  );
}
