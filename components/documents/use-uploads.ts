import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { tabList } from "@/components/ui/tab-storage";
import { UNREACHABLE } from "@/components/ui/use-action";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import { FILE_TOO_LARGE, LIMITS } from "@/lib/limits";

export interface PendingUpload {
  key: number;
  threadId: string;
  name: string;
  progress: number;
  error?: string;
  /** Cancels the upload, or dismisses its error. */
  dismiss(): void;
}

export interface Uploads {
  pending: PendingUpload[];
  start(threadId: string, files: File[]): void;
}

const CUT_OFF = tabList<Pick<PendingUpload, "threadId" | "name">>("uploads");

/** Uploads go through XMLHttpRequest, since fetch reports no progress, and to a route, since an action takes only 1 MB. */
export function useUploads(): Uploads {
  const [pending, setPending] = useState<PendingUpload[]>([]);
  const nextKey = useRef(0);
  const sending = pending.filter(({ error }) => !error);
  useLeaveWarning(sending.length > 0);
  // Phones reload without asking, so what was cut off is also named afterwards.
  const leaving = useEffectEvent(() => CUT_OFF.write(sending.map(({ threadId, name }) => ({ threadId, name }))));
  useEffect(() => {
    const lost = CUT_OFF.read().map((upload): PendingUpload => {
      const key = nextKey.current++;
      const dismiss = (): void => setPending((all) => all.filter((one) => one.key !== key));
      return { ...upload, key, progress: 0, error: "A reload cut this upload off. Attach the file again.", dismiss };
    });
    CUT_OFF.write([]);
    if (lost.length) setPending((all) => [...all, ...lost]);
    const listening = new AbortController();
    addEventListener("pagehide", () => leaving(), listening);
    return () => listening.abort();
  }, []);

  return useMemo(() => {
    const upload = (threadId: string, file: File): void => {
      const key = nextKey.current++;
      const request = new XMLHttpRequest();
      const change = (changes: Partial<PendingUpload>): void =>
        setPending((all) => all.map((one) => (one.key === key ? { ...one, ...changes } : one)));
      const dismiss = (): void => {
        request.abort();
        setPending((all) => all.filter((one) => one.key !== key));
      };
      setPending((all) => [...all, { key, threadId, name: file.name, progress: 0, dismiss }]);
      if (file.size > LIMITS.fileBytes) {
        change({ error: FILE_TOO_LARGE });
        return;
      }

      const form = new FormData();
      form.set("file", file);
      request.open("POST", `/api/v1/threads/${threadId}/documents`);
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) => change({ progress: loaded / total });
      request.onerror = () => change({ error: UNREACHABLE });
      request.onload = () =>
        request.status < 300 ? dismiss() : change({ error: request.response?.error?.message ?? UNREACHABLE });
      request.send(form);
    };
    return { pending, start: (threadId, files) => files.map((file) => upload(threadId, file)) };
  }, [pending]);
}
