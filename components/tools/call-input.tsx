import type { ReactNode } from "react";
import { CodeBlock } from "@/components/chat/code-block";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { visible } from "@/lib/visible";

function fieldsOf(input: string): [string, unknown][] | undefined {
  try {
    const value: unknown = JSON.parse(input);
    return typeof value === "object" && value && !Array.isArray(value) ? Object.entries(value) : undefined;
  } catch {
    return undefined;
  }
}

/** Text stands bare, unless that would hide its spaces or pass it off as a number. */
function written(value: unknown): string {
  const bare = typeof value === "string" && value === value.trim() && !/^$|^(true|false|null)$|^["[{]/.test(value);
  return bare ? value : JSON.stringify(value, null, 2);
}

/** All of a call's input, wrapped and never cut, so that nothing in it can be out of sight. */
export function CallInput({ call: { input, code = {} } }: { call: Pick<ToolCall, "input" | "code"> }): ReactNode {
  const fields = fieldsOf(input);
  if (!fields) return <p className="font-mono text-xs whitespace-pre-wrap wrap-anywhere">{visible(input)}</p>;
  if (!fields.length) return <p className="text-muted">No input.</p>;
  return (
    <dl className="grid grid-cols-[fit-content(35%)_minmax(0,1fr)] items-baseline gap-x-4 gap-y-1.5">
      {fields.map(([name, value]) => {
        const language = Object.hasOwn(code, name) && typeof value === "string" ? code[name] : undefined;
        return (
          <div key={name} className="contents">
            <dt className={language ? "sr-only" : "text-muted wrap-anywhere"}>{visible(name)}</dt>
            {language ? (
              <dd className="prose col-span-2 [&_.code-block]:my-0 [&_pre]:whitespace-pre-wrap [&_pre]:wrap-anywhere">
                <CodeBlock code={visible(String(value))} language={language} />
              </dd>
            ) : (
              <dd dir="ltr" className="font-mono text-[0.8125rem] whitespace-pre-wrap wrap-anywhere">
                {visible(written(value))}
              </dd>
            )}
          </div>
        );
      })}
    </dl>
  );
}
