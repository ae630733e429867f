"use client";

import { type ReactNode, useEffect, useState } from "react";
import { updateProfileAction } from "@/app/actions/profiles";
import { Button } from "@/components/ui/button";
import { Input, Problem } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useAction } from "@/components/ui/use-action";
import { LIMITS } from "@/lib/limits";
import type { MessageView } from "@/lib/runs/views";
import { useMessageActions } from "./message-actions";

/** What the last answer of a thread waits to hear. */

function Forgetting({ message: { at, forgetting } }: { message: MessageView }): ReactNode {
  const { reply } = useMessageActions();
  const [undoable, setUndoable] = useState(false);
  useEffect(() => {
    const left = +new Date(at) + LIMITS.undoSeconds * 1_000 - Date.now();
    setUndoable(Boolean(forgetting?.undoable) && left > 0);
    const timer = setTimeout(setUndoable, left, false);
    return () => clearTimeout(timer);
  }, [at, forgetting]);
  return (
    <div className="mt-3 flex flex-wrap gap-1.5 empty:hidden">
      {forgetting?.offers && (
        <>
          <Button look="primary" onClick={() => reply("Yes, forget it")}>
            Forget
          </Button>
          <Button onClick={() => reply("No, keep it")}>Keep</Button>
        </>
      )}
      {undoable && <Button onClick={() => reply("Undo")}>Undo</Button>}
    </div>
  );
}

function Withheld({ message: { id, withheldFrom } }: { message: MessageView }): ReactNode {
  const { retry } = useMessageActions();
  const { run, busy, error } = useAction();
  const [decided, setDecided] = useState(false);
  const decide = (memoryToHosted: boolean): Promise<boolean> =>
    run(updateProfileAction({ memoryToHosted }), () => (memoryToHosted ? retry(id) : setDecided(true)));
  if (decided) return null;
  return (
    // biome-ignore lint/a11y/useSemanticElements: it has no fields
    <div role="group" aria-label="Memory for hosted models" className="mt-3 rounded-2xl border p-4">
      <p>
        May hosted models, such as {withheldFrom}’s, be given what you have told local ones? You are asked only once.
      </p>
      <div className="mt-2 flex flex-wrap gap-1.5">
        <Button disabled={busy} onClick={() => decide(true)}>
          Allow, and answer again
        </Button>
        <Button look="quiet" disabled={busy} onClick={() => decide(false)}>
          Keep it local
        </Button>
      </div>
      <Problem>{error}</Problem>
    </div>
  );
}

function SearchAgain({ message: { id, query } }: { message: MessageView }): ReactNode {
  const { searchAgain } = useMessageActions();
  return (
    <Form
      aria-label="Search again"
      className="mt-3 flex gap-1.5"
      onFields={(fields) => searchAgain(id, fields.query ?? "")}
    >
      <Input
        aria-label="Words to search the web for"
        name="query"
        defaultValue={query}
        required
        maxLength={LIMITS.webQueryCharacters}
      />
      <Button type="submit">Search again</Button>
    </Form>
  );
}

export function FollowUps({ message }: { message: MessageView }): ReactNode {
  const { id, forgetting, withheldFrom, foundNothing } = message;
  return (
    <>
      {forgetting && <Forgetting message={message} />}
      {withheldFrom && <Withheld key={id} message={message} />}
      {foundNothing && <SearchAgain key={`again ${id}`} message={message} />}
    </>
  );
}
