"use client";

import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { decideAction, goToMessageAction, retryAction, sendAction, stopAction } from "@/app/actions/chat";
import { attachDocumentAction } from "@/app/actions/documents";
import { Attachments } from "@/components/documents/attachments";
import { pollInterval } from "@/components/documents/document-state";
import { useShell } from "@/components/shell/context";
import { returnToComposer } from "@/components/shell/shortcuts";
import { announceChange, useThreadChanges } from "@/components/threads/changes";
import { useThreadActions } from "@/components/threads/thread-actions";
import { IconButton } from "@/components/ui/button";
import { More } from "@/components/ui/more";
import { onDemand } from "@/components/ui/on-demand";
import { useAction } from "@/components/ui/use-action";
import { useResource } from "@/components/ui/use-resource";
import type { Document } from "@/lib/documents/documents";
import type { MessageView, ThreadView } from "@/lib/runs/views";
import { Announcer } from "./announcer";
import { ApprovalLine } from "./approval-line";
import { Composer } from "./composer";
import { type OpenedSource, wholePart } from "./highlighted-words";
import { type MessageActions, MessageActionsContext } from "./message-actions";
import { Messages } from "./messages";
import { Bubble } from "./question";
import { SourcePanel } from "./source-panel";
import { ThreadGone } from "./thread-gone";
import { ThreadHeader } from "./thread-header";
import { continuing, refreshing } from "./thread-pages";
import { useConversation } from "./use-conversation";
import { useNavigation } from "./use-navigation";
import { useSending } from "./use-sending";
import { useThreadMemories } from "./use-thread-memories";

const FetchApproval = onDemand(() => import("./fetch-approval"));

const GONE = "This thread has been deleted. Copy anything that you want to keep.";
const RECONNECTING = { label: "Reconnecting" };

export function Thread({
  initial,
  initialDocuments,
}: {
  initial: ThreadView;
  initialDocuments: Document[];
}): ReactNode {
  const { id, temporary } = initial;
  const { uploads, drafts } = useShell();
  const { change } = useThreadActions();
  const conversation = useConversation(initial);
  const { thread, progress, act } = conversation;
  const { messages, approval } = thread;
  const { scroller, setFollowing, dropLink, ...navigation } = useNavigation(conversation);
  const [remembered, refreshMemories] = useThreadMemories(thread);
  const [{ documents }, refreshDocuments] = useResource(
    `/api/v1/threads/${id}/documents`,
    { documents: initialDocuments },
    pollInterval,
  );
  const attaching = useAction();
  const [source, setSource] = useState<OpenedSource>();
  // Its document has been deleted, here or in another tab.
  const isGone = ({ sources }: MessageView): boolean =>
    sources.some(({ type, removed }) => removed && type === source?.type);
  if (source && messages.some(isGone) && !messages.some(({ sources }) => sources.some((each) => each.id === source.id)))
    setSource(undefined);
  useThreadChanges(({ threadId }) => threadId ?? refreshDocuments());
  const step = conversation.reconnecting ? RECONNECTING : progress?.step;
  // A run that fetches an address attaches a document, at one of its steps.
  const mayFetch = /https?:/i.test(messages.findLast(({ role }) => role === "user")?.text ?? "");
  const stage = mayFetch && `${messages.at(-1)?.id} ${thread.runId} ${step?.label}`;
  useEffect(() => void (stage && refreshDocuments()), [stage, refreshDocuments]);

  const actions = useMemo(() => {
    let retrying = false;
    // Whatever starts a run leads to the thread's end.
    const begin = async (call: Parameters<typeof act>[0]): Promise<boolean> => {
      const begun = await act(call, continuing);
      dropLink();
      if (begun) setFollowing(true);
      return begun;
    };
    const ofMessages: MessageActions = {
      drafts,
      temporary,
      openSource: setSource,
      reply: (text) => begin(sendAction(id, { text })).then(returnToComposer),
      searchAgain: (messageId, query) => begin(retryAction(id, messageId, { query })).then(returnToComposer),
      edit: (messageId, text) => begin(sendAction(id, { text, edits: messageId })),
      retry: async (messageId, model) => {
        if (retrying) return;
        retrying = true;
        if (model === undefined || (await change(id, { model }))) await begin(retryAction(id, messageId));
        retrying = false;
        returnToComposer();
      },
      rewrite: async (messageId, start) => {
        await begin(retryAction(id, messageId, { rewrite: start }));
        returnToComposer();
      },
      decide: async (approvalId, decision, query) => {
        const begun = await begin(decideAction(id, approvalId, decision, query));
        if (begun) returnToComposer();
        return begun;
      },
      showVersion: async (messageId) => {
        setFollowing(false);
        await act(goToMessageAction(id, messageId), continuing);
        dropLink();
      },
      memoriesChanged: () => refreshMemories().then(() => announceChange(id)),
    };
    return { ...ofMessages, begin };
  }, [id, drafts, temporary, act, change, dropLink, setFollowing, refreshMemories]);

  const { waiting, send } = useSending(conversation, actions.begin);
  const sending = waiting.length > 0;
  const editLast = (): void =>
    [...(scroller.current?.querySelectorAll<HTMLElement>("[data-edits]") ?? [])].at(-1)?.click();

  if (conversation.gone && thread.temporary) return <ThreadGone />;
  return (
    <div className="flex h-full">
      <div className="flex min-w-0 flex-1 flex-col">
        <ThreadHeader thread={thread} />
        <div
          ref={scroller}
          className="relative min-h-0 flex-1 overflow-y-auto contain-strict mask-y-from-[calc(100%-0.75rem)] md:[scrollbar-gutter:stable_both-edges]"
        >
          <div className="mx-auto flex max-w-2xl flex-col px-5 pt-4 pb-2">
            {thread.earlier && (
              <More edge={messages[0]?.id ?? ""} label="Earlier messages" onMore={navigation.loadEarlier} />
            )}
            {!messages.length && !sending && (
              <p className="mt-[20vh] text-center font-serif text-lg text-muted">
                Ask a question. Answers cite the places that they come from.
              </p>
            )}
            <MessageActionsContext value={actions}>
              <Messages
                {...{ messages, progress, step, remembered }}
                approval={sending ? null : approval}
                linked={navigation.linked}
              />
            </MessageActionsContext>
            {thread.later && (
              <More edge={messages.at(-1)?.id ?? ""} label="Later messages" onMore={navigation.loadLater} />
            )}
            {!thread.later &&
              waiting.map(({ key, text }) => (
                <div key={key} className="mb-8 flex flex-col">
                  <Bubble text={text} />
                </div>
              ))}
            {approval?.kind === "web" &&
              !sending &&
              !thread.later &&
              (approval.addresses ? (
                <FetchApproval
                  key={approval.id}
                  addresses={approval.addresses}
                  onDecide={(decision) => actions.decide(approval.id, decision)}
                />
              ) : (
                <ApprovalLine
                  key={approval.id}
                  approval={approval}
                  answered={messages.at(-1)?.role === "assistant"}
                  onDecide={(decision, query) => actions.decide(approval.id, decision, query)}
                />
              ))}
            <div className="[scroll-initial-target:nearest]" />
          </div>
        </div>
        <div className="relative mx-auto w-full max-w-2xl px-3 pb-2">
          {(navigation.away || thread.later) && (
            <IconButton
              icon={ArrowDown}
              look="plain"
              label="Go to the latest message"
              className="absolute -top-11 left-1/2 -translate-x-1/2 rounded-full! shadow-sm"
              onClick={() => navigation.toLatest().then(returnToComposer)}
            />
          )}
          <Attachments
            threadId={id}
            documents={documents}
            onChange={refreshDocuments}
            onOpen={(document) => setSource(wholePart(document))}
          />
          <Composer
            draftKey={id}
            temporary={thread.temporary}
            attachedIds={documents.map((document) => document.id)}
            error={conversation.gone ? GONE : (conversation.error ?? attaching.error)}
            choice={thread.model}
            onChoose={(model) => change(id, { model })}
            lastSent={messages.findLast(({ role }) => role === "user")?.text}
            onSend={(text, idempotencyKey, check) => {
              if (!thread.later) setFollowing(true);
              return send(text, check, idempotencyKey);
            }}
            onPage={(pages) => scroller.current?.scrollBy({ top: pages * scroller.current.clientHeight * 0.9 })}
            onStop={thread.runId ? () => act(stopAction(id), refreshing) : undefined}
            onEditLast={thread.later ? undefined : editLast}
            onFiles={(files) => uploads.start(id, files)}
            onDocument={(documentId) => attaching.run(attachDocumentAction(id, documentId), refreshDocuments)}
          />
          <Announcer thread={thread} step={step} />
        </div>
      </div>
      {source && <SourcePanel source={source} onClose={() => setSource(undefined)} />}
    </div>
  );
}
