"use client";

import { type ReactNode, type SubmitEvent, useId } from "react";
import { connectAction } from "@/app/actions/settings";
import { Button } from "@/components/ui/button";
import { Input, Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { type ConnectionField, PRESETS, type Preset } from "@/lib/connections";

export interface FormField {
  field: ConnectionField | "name";
  required: boolean;
}

export const serverFields = (preset: Preset): FormField[] => [
  { field: "address", required: true },
  { field: "key", required: PRESETS[preset].needsKey },
];

interface Props {
  /** The connection's, or the one to suggest where the form asks for it. */
  name: string;
  preset?: Preset;
  fields: FormField[];
  address: string | undefined;
  /** Names that a new connection cannot have. */
  taken?: string[];
  onDone(message: string): void;
}

export function ConnectionForm({ name, preset, fields, address, taken = [], onDone }: Props): ReactNode {
  const { run, busy, error } = useAction();
  const id = useId();
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const { name: typed = name, ...values } = Object.fromEntries(new FormData(event.currentTarget));
    if (!busy) void run(connectAction(String(typed), { ...values, preset }), ({ message }) => onDone(message));
  };
  const refuseTaken = (input: HTMLInputElement): void =>
    input.setCustomValidity(taken.includes(input.value.trim()) ? "Another connection has this name." : "");
  return (
    <>
      <form onSubmit={submit} className="mt-3 flex flex-wrap items-end gap-2">
        {fields.map(({ field, required }, index) => (
          <div key={field} className="flex-1 basis-48">
            <label htmlFor={id + field} className="mb-1 block text-xs text-muted">
              {{ name: "Name", address: "Address", key: required ? "API key" : "API key, if it needs one" }[field]}
            </label>
            <Input
              id={id + field}
              name={field}
              dir="ltr"
              required={required}
              autoFocus={index === 0}
              spellCheck={false}
              autoCapitalize="none"
              {...(field === "key" && { type: "password", autoComplete: "new-password" })}
              {...(field === "address" && { inputMode: "url", defaultValue: address })}
              {...(field === "name" && {
                maxLength: 40,
                defaultValue: name,
                onChange: ({ target }) => refuseTaken(target),
              })}
            />
          </div>
        ))}
        <Button type="submit" look="primary" aria-disabled={busy}>
          {busy ? "Checking…" : "Check and save"}
        </Button>
      </form>
      <Problem>{error}</Problem>
    </>
  );
}
