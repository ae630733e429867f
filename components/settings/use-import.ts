import { useRef, useState } from "react";
import { UNREACHABLE } from "@/components/ui/use-action";
import type { ImportLine, ImportProgress, ImportReport } from "@/lib/lifecycle/import/report";
import { IMPORT_TOO_LARGE, LIMITS } from "@/lib/limits";

const CUT_OFF = "The connection broke before the import ended. Import the file again: nothing will be added twice.";

export type ImportState =
  | { name: string; uploaded: number }
  | { name: string; progress: ImportProgress }
  | { name: string; report: ImportReport }
  | { name: string; error: string };

export interface Import {
  state: ImportState | undefined;
  start(file: File): void;
  /** Ends an upload. Once the file has arrived, its import goes on regardless. */
  cancel(): void;
}

/** The last whole line of a reply. A refusal that comes before any progress is one line with no line break. */
function lastLine(text: string, ended: boolean): ImportLine | undefined {
  const lines = text.split("\n");
  if (!ended) lines.pop();
  try {
    return JSON.parse(lines.findLast(Boolean) ?? "");
  } catch {
    return undefined;
  }
}

/** Goes through XMLHttpRequest, since fetch reports no upload progress. `onEnd` is called however an import ends. */
export function useImport(onEnd: () => void): Import {
  const [state, setState] = useState<ImportState>();
  const current = useRef<XMLHttpRequest>(undefined);

  const start = (file: File): void => {
    const { name } = file;
    if (file.size > LIMITS.importBytes) {
      setState({ name, error: IMPORT_TOO_LARGE });
      return;
    }
    const request = new XMLHttpRequest();
    let arrived = false;
    const end = (line: ImportLine | undefined): void => {
      if (line && "report" in line) setState({ name, ...line });
      else setState({ name, error: line && "error" in line ? line.error.message : arrived ? CUT_OFF : UNREACHABLE });
      onEnd();
    };
    request.open("POST", "/api/v1/import");
    request.setRequestHeader("accept", "application/x-ndjson");
    request.upload.onprogress = ({ loaded, total }) => arrived || setState({ name, uploaded: total && loaded / total });
    request.onprogress = () => {
      const line = lastLine(request.responseText, false);
      arrived = true;
      if (line && "progress" in line) setState({ name, ...line });
    };
    request.onload = () => end(lastLine(request.responseText, true));
    request.onerror = () => end(undefined);
    request.onabort = () => setState(undefined);
    const form = new FormData();
    form.set("file", file);
    request.send(form);
    current.current = request;
    setState({ name, uploaded: 0 });
  };

  return { state, start, cancel: () => current.current?.abort() };
}
