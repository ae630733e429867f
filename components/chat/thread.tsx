"use client";

import { Globe } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { decideAction, followAction, retryAction, sendAction, stopAction } from "@/app/actions/chat";
import { attachDocumentAction } from "@/app/actions/documents";
import { updateThreadAction } from "@/app/actions/threads";
import { Attachments } from "@/components/documents/attachments";
import { pollInterval } from "@/components/documents/document-state";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { Source } from "@/lib/chat/evidence";
import type { ThreadView } from "@/lib/chat/views";
import type { Document } from "@/lib/documents/documents";
import type { ThreadMemories } from "@/lib/memory/thread-memories";
import { Answer } from "./answer";
import { ApprovalLine } from "./approval-line";
import { Composer } from "./composer";
import { MemorySwitch } from "./memory-switch";
import { Question } from "./question";
import { RememberedLine } from "./remembered-line";
import { SourcePanel } from "./source-panel";
import { useConversation } from "./use-conversation";
import { useFollowScroll } from "./use-follow-scroll";

export function Thread({
  initial,
  initialDocuments,
}: {
  initial: ThreadView;
  initialDocuments: Document[];
}): ReactNode {
  const { id } = initial;
  const { threads, refreshThreads, uploads } = useShell();
  const { thread, step, error, act } = useConversation(initial);
  const [{ documents }, refreshDocuments] = useResource(
    `/api/v1/threads/${id}/documents`,
    { documents: initialDocuments },
    pollInterval,
  );
  const [{ remembered }, refreshMemories] = useResource<Omit<ThreadMemories, "onlyHere">>(
    `/api/v1/threads/${id}/memories`,
    { remembered: [], pending: false },
    ({ pending }) => (pending ? 700 : undefined),
  );
  // Extraction is queued when a run ends.
  const lastId = thread.runId ? undefined : thread.messages.at(-1)?.id;
  useEffect(() => void (lastId && refreshMemories()), [lastId, refreshMemories]);
  const other = useAction();
  const change = (changes: Parameters<typeof updateThreadAction>[1]): Promise<boolean> =>
    other.run(updateThreadAction(id, changes), () => act(followAction(id)));
  const { scroller, resume } = useFollowScroll();
  const [sending, setSending] = useState<{ text: string; after: number }>();
  const [source, setSource] = useState<Source>();
  const { messages, approval } = thread;
  const title = threads.find((listed) => listed.id === id)?.title ?? thread.title;

  const send = async (text: string): Promise<boolean> => {
    resume();
    setSending({ text, after: messages.length });
    const stored = await act(sendAction(id, text));
    setSending(undefined);
    void refreshThreads();
    return stored;
  };
  const retry = useCallback(() => act(retryAction(id)), [act, id]);

  return (
    <div className="flex h-full">
      <div className="flex min-w-0 flex-1 flex-col">
        <header className="flex h-12 shrink-0 items-center gap-3 ps-12 pe-3 md:ps-5">
          <h1 dir="auto" className="me-auto truncate text-muted">
            {title}
          </h1>
          {thread.alwaysSearch && (
            <Button look="quiet" className="text-xs" onClick={() => change({ alwaysSearch: false })}>
              <Globe size={14} aria-hidden /> Searches without asking · Revoke
            </Button>
          )}
          <MemorySwitch paused={thread.memoryPaused} onChange={(memoryPaused) => change({ memoryPaused })} />
        </header>
        <div ref={scroller} className="relative min-h-0 flex-1 overflow-y-auto">
          <div className="mx-auto flex max-w-2xl flex-col gap-7 px-5 pt-4 pb-8">
            {!messages.length && !sending && (
              <p className="mt-[20vh] text-center font-serif text-lg text-muted">
                Ask a question. Answers cite the pages that they come from.
              </p>
            )}
            {messages.map((message, index) => {
              const last = index === messages.length - 1;
              if (message.erased)
                return (
                  <p
                    key={message.id}
                    id={message.id}
                    className={`text-xs text-muted italic ${message.role === "user" ? "self-end" : ""}`}
                  >
                    Deleted along with a memory.
                  </p>
                );
              if (message.role === "user")
                return <Question key={message.id} id={message.id} text={message.text} speaker={message.speaker} />;
              return (
                <div key={message.id} className="grid min-w-0 gap-1">
                  <Answer
                    message={message}
                    step={last ? step : undefined}
                    onOpen={setSource}
                    onRetry={last ? retry : undefined}
                  />
                  {remembered
                    .filter(({ messageId }) => messageId === messages[index - 1]?.id)
                    .map((memory) => (
                      <RememberedLine
                        key={memory.id}
                        memory={memory}
                        onUndone={() => refreshMemories().then(() => act(followAction(id)))}
                      />
                    ))}
                </div>
              );
            })}
            {sending?.after === messages.length && <Question text={sending.text} />}
            {approval && !sending && (
              <ApprovalLine
                key={approval.id}
                approval={approval}
                answered={messages.at(-1)?.role === "assistant"}
                onDecide={(decision, query) => act(decideAction(id, approval.id, decision, query))}
              />
            )}
          </div>
        </div>
        <div className="mx-auto w-full max-w-2xl px-3 pb-2">
          <Attachments threadId={id} documents={documents} onChange={refreshDocuments} />
          <Composer
            draftKey={id}
            attachedIds={documents.map((document) => document.id)}
            error={error ?? other.error}
            onSend={send}
            onStop={thread.runId ? () => act(stopAction(id)) : undefined}
            onFiles={(files) => uploads.start(id, files)}
            onDocument={(documentId) => other.run(attachDocumentAction(id, documentId), refreshDocuments)}
          />
        </div>
      </div>
      {source && <SourcePanel source={source} onClose={() => setSource(undefined)} />}
    </div>
  );
}
