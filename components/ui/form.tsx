import { type ComponentProps, type ReactNode, useId } from "react";
import { Input } from "./field";

/** Hands over its fields by name, and keeps what was typed. It posts, so that before the page is alive no field lands in an address. */
export function Form({
  onFields,
  ...props
}: ComponentProps<"form"> & { onFields(fields: Record<string, string>, form: HTMLFormElement): void }): ReactNode {
  return (
    <form
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        onFields(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])), form);
      }}
      {...props}
    />
  );
}

export function Labelled({ label, ...props }: ComponentProps<"input"> & { label: string }): ReactNode {
  const id = useId();
  return (
    <div className="grid gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <Input id={id} required className="h-10" {...props} />
    </div>
  );
}
