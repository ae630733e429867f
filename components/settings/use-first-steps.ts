import { useRef, useState } from "react";
import { createProfileAction } from "@/app/actions/profiles";
import type { Result } from "@/app/actions/result";
import { createThreadAction } from "@/app/actions/threads";
import { readJson } from "@/components/ui/read-json";
import { settle } from "@/components/ui/use-action";
import { FILE_TOO_LARGE, LIMITS } from "@/lib/limits";

export interface FirstSteps {
  files: File[];
  doing?: string;
  error?: string;
  addFiles(files: File[]): void;
  removeFile(file: File): void;
  start(name: string): Promise<void>;
}

/** Makes a profile and, if documents were brought along, a thread with them. After a failure it goes on from where it was. */
export function useFirstSteps(): FirstSteps {
  const [files, setFiles] = useState<File[]>([]);
  const [state, setState] = useState<Pick<FirstSteps, "doing" | "error">>({});
  const made = useRef<{ profile?: boolean; threadId?: string }>({});
  const removeFile = (file: File): void => setFiles((all) => all.filter((each) => each !== file));

  async function step<Value>(doing: string, call: Promise<Result<Value>>): Promise<{ value: Value } | undefined> {
    setState({ doing });
    const result = await settle(call);
    if (!result.error) return result;
    setState({ error: result.error.message });
  }

  const start = async (name: string): Promise<void> => {
    made.current.profile ||= Boolean(await step("Starting…", createProfileAction(name)));
    if (!made.current.profile) return;
    for (const file of files) {
      made.current.threadId ??= (await step("Starting…", createThreadAction()))?.value.id;
      if (!made.current.threadId) return;
      const body = new FormData();
      body.set("file", file);
      const sent = await step(
        `Uploading ${file.name}…`,
        readJson(`/api/v1/threads/${made.current.threadId}/documents`, { method: "POST", body }),
      );
      removeFile(file);
      if (!sent) return setState(({ error }) => ({ error: `${file.name}: ${error} Start goes on without it.` }));
    }
    // A full page load, so that nothing of a previous person stays in the router's cache.
    location.assign(made.current.threadId ? `/t/${made.current.threadId}` : "/");
  };
  const addFiles = (added: File[]): void => {
    const fitting = added.filter(({ size }) => size <= LIMITS.fileBytes);
    setState({ error: fitting.length < added.length ? FILE_TOO_LARGE : undefined });
    setFiles((all) => [...all.filter(({ name }) => !fitting.some((file) => file.name === name)), ...fitting]);
  };
  return { ...state, files, addFiles, removeFile, start };
}
