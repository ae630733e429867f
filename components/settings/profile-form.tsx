"use client";

import { useRouter } from "next/navigation";
import { type ChangeEvent, type ReactNode, useEffect, useState } from "react";
import { updateProfileAction } from "@/app/actions/profiles";
import { Button } from "@/components/ui/button";
import { Input, Problem, TextArea } from "@/components/ui/field";
import { Page } from "@/components/ui/page";
import { useAction } from "@/components/ui/use-action";
import type { Profile } from "@/lib/access/profiles";
import { LIMITS } from "@/lib/limits";
import { EraseProfile } from "./erase-profile";
import { ImportExport } from "./import-export";

export function ProfileForm({ initial }: { initial: Profile }): ReactNode {
  const router = useRouter();
  const { run, busy, error } = useAction();
  const [profile, setProfile] = useState(initial);
  // An import can fill in these two. Saving must not put the old ones back.
  useEffect(() => setProfile((typed) => ({ ...typed, tone: initial.tone })), [initial.tone]);
  useEffect(() => setProfile((typed) => ({ ...typed, instructions: initial.instructions })), [initial.instructions]);
  const [saved, setSaved] = useState(false);
  const field = (name: "name" | "tone" | "instructions") => ({
    id: name,
    value: profile[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => {
      setProfile({ ...profile, [name]: target.value });
      setSaved(false);
    },
  });
  const save = async (): Promise<void> =>
    setSaved(
      await run(
        updateProfileAction({ name: profile.name, tone: profile.tone, instructions: profile.instructions }),
        router.refresh,
      ),
    );

  return (
    <Page title="Profile" lead="The model is told these things at the start of every answer.">
      <form action={save} className="grid gap-2">
        <label htmlFor="name" className="font-medium">
          Name
        </label>
        <Input {...field("name")} required maxLength={80} />
        <label htmlFor="tone" className="mt-4 font-medium">
          Tone
        </label>
        <Input {...field("tone")} maxLength={200} placeholder="Brief and plain" />
        <label htmlFor="instructions" className="mt-4 font-medium">
          Standing instructions
        </label>
        <TextArea
          {...field("instructions")}
          rows={6}
          maxLength={LIMITS.instructionCharacters}
          placeholder="Use metric units. Explain legal terms."
        />
        <div className="mt-4 flex items-center gap-3">
          <Button type="submit" look="primary" disabled={busy}>
            Save
          </Button>
          <span role="status" className="text-muted">
            {saved && "Saved."}
          </span>
        </div>
        <Problem>{error}</Problem>
      </form>
      <ImportExport />
      <EraseProfile />
    </Page>
  );
}
