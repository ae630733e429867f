import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { MessageView } from "@/lib/runs/views";
import type { ToolUse } from "@/lib/turn/answer";

const TOOLS: Record<string, string> = {
  search_memory: "Searched memory",
  save_memory: "Proposed a memory",
  forget_memory: "Asked to forget a memory",
  find_tools: "Looked for a tool",
};

function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="group/fold text-[0.8125rem] text-muted">
      <summary className="flex w-fit list-none items-center gap-1 rounded py-1 hover:text-ink [&::-webkit-details-marker]:hidden">
        {title}
        <ChevronRight size={13} aria-hidden className="shrink-0 transition-transform group-open/fold:rotate-90" />
      </summary>
      <div className="mt-1 mb-3 border-s-2 ps-4 leading-relaxed whitespace-pre-wrap wrap-anywhere">{children}</div>
    </details>
  );
}

function Payloads({ use: { name, input, output, error } }: { use: ToolUse }): ReactNode {
  const parts = { [`Input to ${name}`]: input, Result: output, Error: error };
  return (
    <dl>
      {Object.entries(parts).map(
        ([label, text]) =>
          text && (
            <div key={label} className="not-first:mt-2">
              <dt className="font-medium">{label}</dt>
              <dd className="font-mono text-xs">{text}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** What the model thought and called before it answered: folded away, and as plain text. */
export function Workings({ message: { reasoning, tools = [] } }: { message: MessageView }): ReactNode {
  if (!reasoning?.trim() && !tools.length) return null;
  return (
    <div className="mb-1.5">
      {reasoning?.trim() && (
        <Fold title="Reasoning">
          <p dir="auto">{reasoning.trim()}</p>
        </Fold>
      )}
      {tools.map((use) => (
        <Fold key={use.id} title={use.error ? `${use.name} failed` : (TOOLS[use.name] ?? `Called ${use.name}`)}>
          <Payloads use={use} />
        </Fold>
      ))}
    </div>
  );
}
