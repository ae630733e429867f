"use client";

import { Check } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { disconnectAction } from "@/app/actions/settings";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { type ConnectionName, fieldsOf, isConnectionName } from "@/lib/connections";
import type { Connection } from "@/lib/lifecycle/connections";
import { ConnectionForm, serverFields } from "./connection-form";

const ABOUT: Record<ConnectionName, { title: string; hint: string; address?: string }> = {
  groq: { title: "Groq", hint: "Hosted and fast, with a free tier. Keys are made at console.groq.com." },
  anthropic: { title: "Anthropic", hint: "Claude. Keys are made at console.anthropic.com." },
  gemini: { title: "Gemini", hint: "Google’s models, with a free tier. Keys are made at aistudio.google.com." },
  ollama: {
    title: "Ollama",
    hint: "Models on a machine of your own. One on this machine is found by itself.",
    address: "http://127.0.0.1:11434",
  },
  openai: {
    title: "OpenAI-compatible server",
    hint: "OpenAI itself, or any server that imitates its API.",
    address: "https://api.openai.com/v1",
  },
  tavily: { title: "Tavily", hint: "Hosted, with a free tier. Keys are made at tavily.com." },
  searxng: {
    title: "SearXNG",
    hint: "A search server of your own, with JSON results turned on.",
    address: "http://127.0.0.1:8080",
  },
  stocks: { title: "Alpha Vantage", hint: "The free tier gives 25 prices a day. Keys are made at alphavantage.co." },
};

function describe({ state, lockedBy, address }: Connection, hint: string): string {
  if (lockedBy)
    return state === "environment"
      ? `Set by ${lockedBy} in the environment.`
      : `Not in use, since the environment sets ${lockedBy}.`;
  if (state === "unreadable")
    return "What was stored cannot be decrypted, because the secret has changed. Connect again.";
  return state === "stored" ? (address ?? "A key is stored.") : hint;
}

export function ConnectionRow({
  connection,
  onChange,
}: {
  connection: Connection;
  onChange(): Promise<unknown>;
}): ReactNode {
  const { name, state, lockedBy, preset = "compatible" } = connection;
  const { title, hint, address } = isConnectionName(name) ? ABOUT[name] : { title: name, hint: "", address: "" };
  const fields = isConnectionName(name)
    ? fieldsOf(name).map(([field], index) => ({ field, required: index === 0 }))
    : serverFields(preset);
  const { run, error } = useAction();
  const [editing, setEditing] = useState(false);
  const [asking, setAsking] = useState(false);
  const [outcome, setOutcome] = useState("");
  const toggle = useRef<HTMLButtonElement>(null);
  const verb = editing ? "Cancel" : state === "stored" ? "Change" : "Connect";

  const finish = async (message: string): Promise<void> => {
    setEditing(false);
    toggle.current?.focus();
    await onChange();
    setOutcome(message);
  };

  return (
    <li aria-label={title} className="p-4">
      <div className="flex flex-wrap items-center justify-end gap-x-1.5 gap-y-2">
        <div className="min-w-0 flex-1 basis-44">
          <h3 className="flex items-center gap-1.5 font-medium">
            {title}
            {(state === "stored" || state === "environment") && (
              <Check size={14} role="img" aria-label="set up" className="text-accent" />
            )}
          </h3>
          <p
            className={`mt-0.5 text-[0.8125rem] wrap-anywhere ${state === "unreadable" ? "text-accent" : "text-muted"}`}
          >
            {describe(connection, hint)}
          </p>
        </div>
        <div className="flex gap-1.5">
          {(state === "stored" || state === "unreadable") && (
            <Button look="quiet" aria-label={`Disconnect ${title}`} onClick={() => setAsking(true)}>
              Disconnect
            </Button>
          )}
          {!lockedBy && (
            <Button ref={toggle} aria-label={`${verb} ${title}`} onClick={() => setEditing(!editing)}>
              {verb}
            </Button>
          )}
        </div>
      </div>
      {editing && (
        <ConnectionForm name={name} fields={fields} address={connection.address ?? address} onDone={finish} />
      )}
      {asking && (
        <Confirm
          title={`Disconnect ${title}?`}
          verb="Disconnect"
          onConfirm={() => run(disconnectAction(name), () => finish("Disconnected."))}
          onClose={() => setAsking(false)}
        >
          What is stored for it is deleted, for everyone on this server. A key cannot be shown first, so you will need
          it again to reconnect.
        </Confirm>
      )}
      <Problem>{error}</Problem>
      <p role="status" className="mt-2 empty:m-0">
        {outcome}
      </p>
    </li>
  );
}
