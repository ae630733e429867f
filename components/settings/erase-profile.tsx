"use client";

import { type ReactNode, useState } from "react";
import { eraseProfileAction } from "@/app/actions/profiles";
import { useShell } from "@/components/shell/context";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { enterAfresh } from "./profile-switcher";

export function EraseProfile(): ReactNode {
  const { profile, drafts } = useShell();
  const { run, busy, error } = useAction();
  const [asking, setAsking] = useState(false);
  return (
    <section className="mt-12 border-t pt-8">
      <h2 className="font-serif text-xl">Erase this profile</h2>
      <p className="mt-2 mb-4 text-muted">
        Deletes its threads, documents, memories and settings. What it has shared with others stays, without its name.
      </p>
      <Button disabled={busy} onClick={() => setAsking(true)}>
        {busy ? "Erasing…" : "Erase profile"}
      </Button>
      <Problem>{error}</Problem>
      {asking && (
        <Confirm
          title={`Erase ${profile.name}?`}
          verb="Erase everything"
          onConfirm={() =>
            run(eraseProfileAction(), () => {
              drafts.clear();
              enterAfresh();
            })
          }
          onClose={() => setAsking(false)}
        >
          All of this profile’s threads, documents and memories will be gone for good. There is no Undo, so export it
          first if you may want them.
        </Confirm>
      )}
    </section>
  );
}
