"use client";

import { FileText, X } from "lucide-react";
import type { ReactNode, SubmitEvent } from "react";
import { switchProfileAction } from "@/app/actions/profiles";
import { DropZone } from "@/components/chat/drop-zone";
import { FileInvitation } from "@/components/documents/file-invitation";
import { ModelNotice } from "@/components/models/model-notice";
import { useModelStatus } from "@/components/models/use-model-status";
import { Button, IconButton } from "@/components/ui/button";
import { Input, Problem } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import { Wordmark } from "@/components/ui/wordmark";
import type { ProfileName } from "@/lib/access/profiles";
import { enterAfresh } from "./profile-switcher";
import { useFirstSteps } from "./use-first-steps";

export function Welcome({ profiles }: { profiles: ProfileName[] }): ReactNode {
  const { files, doing, error, addFiles, removeFile, start } = useFirstSteps();
  const switching = useAction();
  const watched = useModelStatus(null);
  const alive = useBrowserValue(() => true, false);
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    void start(String(new FormData(event.currentTarget).get("name")));
  };
  return (
    <main className="mx-auto max-w-md px-6 pt-[max(3rem,18vh)] pb-12">
      <DropZone onFiles={addFiles} />
      <h1 className="text-5xl">
        <Wordmark />
      </h1>
      <p className="mt-4 font-serif text-lg text-muted">
        Answers from your documents, with citations you can open. It remembers what you tell it, and asks before it
        searches the web.
      </p>
      <form className="mt-10 mb-4" onSubmit={submit}>
        <label htmlFor="name" className="font-medium">
          What should it call you?
        </label>
        <div className="mt-2 flex gap-2">
          <Input id="name" name="name" required maxLength={80} autoFocus className="h-10" />
          <Button type="submit" look="primary" disabled={!alive || Boolean(doing)} className="h-10 px-5">
            Start
          </Button>
        </div>
        <Problem>{error ?? switching.error}</Problem>
      </form>
      <FileInvitation onFiles={addFiles} />
      <ul className="mt-2 empty:hidden">
        {files.map((file) => (
          <li key={file.name} className="flex items-center gap-3 ps-4">
            <FileText size={18} aria-hidden className="shrink-0 text-accent" />
            <bdi className="mr-auto truncate">{file.name}</bdi>
            <IconButton
              icon={X}
              label={`Remove ${file.name}`}
              disabled={Boolean(doing)}
              onClick={() => removeFile(file)}
            />
          </li>
        ))}
      </ul>
      <p role="status" className="mt-2 truncate text-muted">
        {files.length > 0 && doing}
      </p>
      {profiles.length > 0 && !doing && (
        <div className="mt-6 flex flex-wrap items-center gap-2">
          <span className="text-muted">Or continue as</span>
          {profiles.map(({ id, name }) => (
            <Button key={id} className="max-w-full" onClick={() => switching.run(switchProfileAction(id), enterAfresh)}>
              <bdi className="truncate">{name}</bdi>
            </Button>
          ))}
        </div>
      )}
      <div className="mt-8 grid gap-1 border-t pt-3 text-[0.8125rem] text-muted">
        <ModelNotice {...watched} place="welcome" />
      </div>
    </main>
  );
}
