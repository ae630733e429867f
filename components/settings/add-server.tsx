"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { PRESET_NAMES, PRESETS, type Preset } from "@/lib/connections";
import { ConnectionForm, serverFields } from "./connection-form";

function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`;
  return name;
}

export function AddServer({ taken, onChange }: { taken: string[]; onChange(): Promise<unknown> }): ReactNode {
  const [preset, setPreset] = useState<Preset>();
  const [outcome, setOutcome] = useState("");
  const choose = (chosen: Preset): void => {
    setOutcome("");
    setPreset(chosen === preset ? undefined : chosen);
  };
  const finish = async (message: string): Promise<void> => {
    setPreset(undefined);
    await onChange();
    setOutcome(message);
  };
  return (
    <li aria-label="Add a server" className="p-4">
      <h3 className="font-medium">Add a server</h3>
      <p className="mt-0.5 text-[0.8125rem] text-muted">
        Any number can stand side by side. A thread stays with its own.
      </p>
      <div className="mt-2.5 flex flex-wrap gap-1.5">
        {PRESET_NAMES.map((name) => (
          <Button
            key={name}
            aria-pressed={name === preset}
            className="aria-pressed:bg-tint"
            onClick={() => choose(name)}
          >
            {PRESETS[name].title}
          </Button>
        ))}
      </div>
      {preset && (
        <ConnectionForm
          key={preset}
          name={freeName(PRESETS[preset].title, taken)}
          fields={[{ field: "name", required: true }, ...serverFields(preset)]}
          address={PRESETS[preset].address}
          onDone={finish}
          {...{ preset, taken }}
        />
      )}
      <p role="status" className="mt-2 empty:m-0">
        {outcome}
      </p>
    </li>
  );
}
