"use client";

import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { Result } from "@/app/actions/result";
import { Button, IconButton } from "@/components/ui/button";
import { Input, Problem, Select, TextArea } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import { LIMITS } from "@/lib/limits";
import type { Kind } from "@/lib/memory/kinds";
import type { Memory } from "@/lib/memory/memories";
import { FIELDS_OF, KIND_LABELS } from "./labels";

interface Props<Saved> {
  /** The memory to edit. Without one, the form adds. */
  memory?: Memory;
  example?: string;
  save(input: object): Promise<Result<Saved>>;
  /** Called with nothing if the edit was cancelled. */
  onDone(saved?: Saved): void;
}

const BLANK = { content: "", kind: "general" as Kind, importance: 0.5 };

export function MemoryForm<Saved>({
  memory,
  example = "I take my coffee black",
  save,
  onDone,
}: Props<Saved>): ReactNode {
  const [{ content, kind, importance }, setBasics] = useState<typeof BLANK>(memory ?? BLANK);
  /** Only the fields that were touched, so that the others follow the content. */
  const [fields, setFields] = useState<Record<string, string>>({});
  const [detailed, setDetailed] = useState(false);
  const { run, busy, error } = useAction();
  const id = useId();
  useLeaveWarning(content !== (memory ?? BLANK).content || Object.keys(fields).length > 0);
  const change = (changes: Partial<typeof BLANK>): void => setBasics({ content, kind, importance, ...changes });

  const submit = async (): Promise<void> => {
    const given = Object.entries(fields).map(([name, text]) => {
      const value = name === "steps" ? text.split("\n").filter((step) => step.trim()) : text;
      return [name, text.trim() ? value : memory ? null : undefined];
    });
    if (!(await run(save({ ...Object.fromEntries(given), content, kind, importance }), onDone)) || memory) return;
    setBasics(BLANK);
    setFields({});
  };

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
      onKeyDown={({ key }) => key === "Escape" && memory && onDone()}
    >
      <div className="flex gap-2">
        <Input
          aria-label={memory ? "Memory" : "New memory"}
          placeholder={example}
          required
          autoFocus={Boolean(memory)}
          maxLength={LIMITS.memoryCharacters}
          value={content}
          onChange={({ target }) => change({ content: target.value })}
        />
        <IconButton
          icon={SlidersHorizontal}
          label="Kind and details"
          aria-expanded={detailed}
          onClick={() => setDetailed(!detailed)}
        />
        <Button type="submit" disabled={busy}>
          {memory ? "Save" : "Remember"}
        </Button>
        {memory && (
          <Button look="quiet" onClick={() => onDone()}>
            Cancel
          </Button>
        )}
      </div>
      {detailed && (
        <div className="mt-3 grid grid-cols-[auto_1fr] items-center gap-x-4 gap-y-2">
          <label htmlFor={`${id}kind`}>Kind</label>
          <Select id={`${id}kind`} value={kind} onChange={({ target }) => change({ kind: target.value as Kind })}>
            {Object.entries(KIND_LABELS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
          <label htmlFor={`${id}importance`}>Importance</label>
          <input
            id={`${id}importance`}
            type="range"
            min={0}
            max={1}
            step={0.05}
            value={importance}
            onChange={({ target }) => change({ importance: target.valueAsNumber })}
            className="accent-accent"
          />
          {(kind === "general" && memory?.media ? ["transcript"] : FIELDS_OF[kind]).map((name) => {
            const Field = name === "steps" || name === "transcript" ? TextArea : Input;
            return (
              <div key={name} className="contents">
                <label htmlFor={id + name} className="capitalize">
                  {name}
                </label>
                <Field
                  id={id + name}
                  placeholder={name === "steps" ? "One on each line" : undefined}
                  value={fields[name] ?? [memory?.fields[name] ?? ""].flat().join(name === "steps" ? "\n" : "; ")}
                  onChange={({ target }: { target: { value: string } }) =>
                    setFields({ ...fields, [name]: target.value })
                  }
                />
              </div>
            );
          })}
        </div>
      )}
      <Problem>{error}</Problem>
    </form>
  );
}
