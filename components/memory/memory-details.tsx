"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useResource } from "@/components/ui/use-resource";
import { Waiting } from "@/components/ui/waiting";
import { When } from "@/components/ui/when";
import type { Memory } from "@/lib/memory/memories";
import { count } from "@/lib/text";
import { FIELDS_OF } from "./labels";

export function SourceLink({ source }: { source: NonNullable<Memory["source"]> }): ReactNode {
  return (
    <Link
      href={`/t/${source.threadId}#${source.messageId}`}
      prefetch={false}
      className="underline underline-offset-2 hover:text-ink"
    >
      Where you said it
    </Link>
  );
}

function History({ id }: { id: string }): ReactNode {
  const [{ history }, , failed] = useResource<{ history?: Memory[] }>(`/api/v1/memories/${id}`, {}, () => undefined);
  if (!history) return <Waiting failed={failed} />;
  if (!history.length) return "It has replaced nothing.";
  return (
    <ol aria-label="History" className="grid gap-2">
      {history.map((version) => (
        <li key={version.id}>
          <p dir="auto">{version.content}</p>
          <p className="text-xs text-muted">
            {version.reworded ? "Worded so from " : "True from "}
            <When at={version.validFrom} /> to {version.validTo && <When at={version.validTo} />}
            {version.source && (
              <>
                {" "}
                · <SourceLink source={version.source} />
              </>
            )}
          </p>
        </li>
      ))}
    </ol>
  );
}

export function MemoryDetails({
  memory: { id, kind, source, fields, importance, confirmations, uses, shared },
}: {
  memory: Memory;
}): ReactNode {
  const listed = (value: string | string[]): string =>
    Array.isArray(value) ? value.map((item, index) => `${index + 1}. ${item}`).join("\n") : value;
  const facts: [string, ReactNode][] = [
    [
      "source",
      source
        ? `“${source.text}”`
        : shared && !shared.own
          ? "Only its author can see where it came from."
          : "No message: it was added directly, or its thread has been deleted.",
    ],
    ...FIELDS_OF[kind].flatMap((name): [string, string][] => (fields[name] ? [[name, listed(fields[name])]] : [])),
    ["importance", importance.toFixed(2)],
    ["use", `Said ${count(confirmations, "time")}, and given to ${count(uses, "answer")}.`],
    ["history", <History key={id} id={id} />],
  ];
  return (
    <dl className="mt-3 grid grid-cols-[auto_1fr] gap-x-4 gap-y-2 rounded-xl border p-4 text-[0.8125rem]">
      {facts.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted capitalize">{name}</dt>
          <dd className="min-w-0 wrap-break-word whitespace-pre-wrap">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
