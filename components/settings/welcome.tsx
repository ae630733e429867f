"use client";

import type { ReactNode } from "react";
import { createProfileAction, switchProfileAction } from "@/app/actions/profiles";
import { Button } from "@/components/ui/button";
import { Input, Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { Wordmark } from "@/components/ui/wordmark";
import type { ProfileName } from "@/lib/access/profiles";
import { ModelNotice } from "./model-notice";
import { enterAfresh } from "./profile-switcher";

export function Welcome({ profiles }: { profiles: ProfileName[] }): ReactNode {
  const { run, busy, error } = useAction();
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col justify-center px-6 py-12">
      <h1 className="text-5xl">
        <Wordmark />
      </h1>
      <p className="mt-4 font-serif text-lg text-muted">
        Answers from your PDFs, with citations you can open. It remembers what you tell it, and asks before it searches
        the web.
      </p>
      <form className="mt-10" action={(form) => void run(createProfileAction(String(form.get("name"))), enterAfresh)}>
        <label htmlFor="name" className="font-medium">
          What should it call you?
        </label>
        <div className="mt-2 flex gap-2">
          <Input id="name" name="name" required maxLength={80} autoFocus className="h-10" />
          <Button type="submit" look="primary" disabled={busy} className="h-10 px-5">
            Start
          </Button>
        </div>
        <Problem>{error}</Problem>
      </form>
      {profiles.length > 0 && (
        <div className="mt-6 flex flex-wrap items-center gap-2">
          <span className="text-muted">Or continue as</span>
          {profiles.map(({ id, name }) => (
            <Button key={id} onClick={() => run(switchProfileAction(id), enterAfresh)}>
              {name}
            </Button>
          ))}
        </div>
      )}
      <div className="mt-10 border-t pt-3">
        <ModelNotice />
      </div>
    </main>
  );
}
