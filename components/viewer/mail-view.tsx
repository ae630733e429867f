import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import type { PlacedBlock } from "@/lib/documents/blocks";
import { ATTACHMENT, SUBJECT } from "@/lib/documents/places";
import { BlockText } from "./block-text";
import { Blocks } from "./blocks";
import type { ViewProps } from "./view";

/** A message: its subject and headers, its body, and each attachment's text in a frame of its own. */
export function MailView({ part: { text, blocks, label }, cited: { ranges } }: ViewProps): ReactNode {
  const begins = (block: PlacedBlock | undefined, level: number, words: string): block is PlacedBlock =>
    block?.kind === "heading" && block.level === level && text.startsWith(words, block.start);
  const words = (start: number, end: number): ReactNode => (
    <BlockText text={text} range={[start, end]} cited={ranges} />
  );

  // A long message's later parts, and an attachment's scans, have no headers of their own.
  const subject = begins(blocks[0], 1, SUBJECT) ? blocks[0] : undefined;
  const bodyAt = subject ? blocks.findIndex(({ kind }, at) => at > 0 && kind !== "field") : 0;
  const fields = subject ? blocks.slice(1, bodyAt < 0 ? undefined : bodyAt) : [];
  const body: PlacedBlock[] = [];
  const attachments: { name: PlacedBlock; blocks: PlacedBlock[] }[] = [];
  for (const block of bodyAt < 0 ? [] : blocks.slice(bodyAt))
    if (begins(block, 2, ATTACHMENT)) attachments.push({ name: block, blocks: [] });
    else (attachments.at(-1)?.blocks ?? body).push(block);

  return (
    <article className="mx-auto max-w-3xl p-6 text-[0.9375rem] leading-relaxed">
      <header className="mb-4 border-b pb-4">
        <h3 dir="auto" className="font-serif text-xl leading-tight font-semibold wrap-anywhere">
          {subject ? words(subject.start + SUBJECT.length, subject.end) : label}
        </h3>
        {fields.length > 0 && (
          <dl className="mt-3 grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-0.5 text-sm">
            {fields.map(({ start, end }) => {
              const colon = text.indexOf(": ", start);
              const isNamed = colon >= 0 && colon < Math.min(end, start + 12);
              return (
                <div key={start} className="contents">
                  <dt className="text-muted">{isNamed && text.slice(start, colon)}</dt>
                  <dd className="wrap-anywhere">{words(isNamed ? colon + 2 : start, end)}</dd>
                </div>
              );
            })}
          </dl>
        )}
      </header>
      {blocks.length ? (
        <Blocks text={text} blocks={body} cited={ranges} />
      ) : (
        <p dir="auto" className={`whitespace-pre-wrap ${text ? "" : "text-muted"}`}>
          {text ? words(0, text.length) : "No text has been read in this picture."}
        </p>
      )}
      {attachments.map(({ name, blocks }) => (
        <section key={name.start} className="mt-5 rounded-lg border">
          <h3 className="flex items-center gap-2 rounded-t-lg bg-shelf px-4 py-2 text-sm font-medium">
            <Paperclip aria-hidden className="size-4 shrink-0 text-muted" />
            <span className="sr-only">{ATTACHMENT}</span>
            <span className="wrap-anywhere">{words(name.start + ATTACHMENT.length, name.end)}</span>
          </h3>
          <div className="px-4 py-2">
            <Blocks text={text} blocks={blocks} cited={ranges} />
          </div>
        </section>
      ))}
    </article>
  );
}
